//! Where a new item comes from, and where an old one goes.

use std::collections::HashSet;

use halfwheel_view::MachineId;
use halfwheel_view::frame::Row;
use halfwheel_view::outline::MachineKind;
use halfwheel_view::state::Tone;

use crate::geometry::Point;
use crate::scene::{Entrance, Exit, Layer, Part, Shape};
use crate::stage::canvas::{Canvas, Owner};
use crate::stage::chip;

/// What a machine held in memory falls out of it when it crashes.
pub fn drop_lost_items(from: &mut Canvas, to: &Canvas, crashed: &[MachineId]) {
    let staying = keys(to);
    for (shape, owner) in from.scene.shapes.iter_mut().zip(&from.owners) {
        let has_crashed = owner.machine().is_some_and(|machine| crashed.contains(&machine));
        if has_crashed && shape.layer >= Layer::Items && !staying.contains(&shape.key) {
            shape.exit = Exit::Fall;
        }
    }
}

fn keys<'a>(canvas: &'a Canvas) -> HashSet<&'a String> {
    canvas.scene.shapes.iter().map(|shape| &shape.key).collect()
}

pub fn new_items(from: &Canvas, to: &Canvas) -> Vec<usize> {
    let old = keys(from);
    let is_new = |shape: &Shape| shape.layer == Layer::Items && !old.contains(&shape.key);
    (0..to.scene.shapes.len()).filter(|index| is_new(&to.scene.shapes[*index])).collect()
}

fn letter(shape: &Shape) -> Option<&String> {
    shape
        .parts
        .iter()
        .find_map(|part| if let Part::Text { text, .. } = part { Some(text) } else { None })
}

pub fn is_of(item: &Shape, row: &Row) -> bool {
    item.entity.is_none() || item.entity == row.entity.as_ref().map(|entity| entity.id)
}

/// The items of one machine. Those that are still in play come last.
pub fn items_of(
    canvas: &Canvas,
    machine: MachineId,
) -> impl DoubleEndedIterator<Item = usize> + use<> {
    let shapes = &canvas.scene.shapes;
    let is_its = |index: &usize| {
        shapes[*index].layer == Layer::Items && canvas.owners[*index].machine() == Some(machine)
    };
    let mut items: Vec<_> = (0..shapes.len()).filter(is_its).collect();
    items.sort_by_key(|index| shapes[*index].class != chip::class(Tone::Spent));
    items.into_iter()
}

/// The item that a broker has copied a new one from. It was in play, and now has changed or gone;
/// or else it is a record of a log that a reader has just been given.
pub fn source_within(from: &Canvas, to: &Canvas, index: usize) -> Option<usize> {
    let new = &to.scene.shapes[index];
    let Owner::Machine(machine, section) = &to.owners[index] else { return None };
    if to.layout.stage.machines()[*machine as usize].kind != MachineKind::Broker {
        return None;
    }
    items_of(from, *machine).rfind(|&source| {
        let old = &from.scene.shapes[source];
        let Owner::Machine(_, its_section) = &from.owners[source] else { return false };
        let is_unchanged = |shape: &Shape| shape.key == old.key && shape.class == old.class;
        let is_reader = section.len() > its_section.len() && section.starts_with(its_section);
        (old.entity, letter(old)) == (new.entity, letter(new))
            && (is_reader
                || (old.class != chip::class(Tone::Spent)
                    && !to.scene.shapes.iter().any(is_unchanged)))
    })
}

/// Makes a new item set out from its source. A source that has gone is what moves.
pub fn copy(from: &mut Canvas, to: &mut Canvas, source: usize, index: usize) {
    let has_gone = !keys(to).contains(&from.scene.shapes[source].key);
    let old = &mut from.scene.shapes[source];
    let new = &mut to.scene.shapes[index];
    new.entrance = Entrance::From(vec![old.pose.point()]);
    if has_gone {
        old.exit = Exit::To(vec![new.pose.point()]);
        old.timing.clone_from(&new.timing);
    }
}

/// Gives a new timer's `remainingRounds` the way and the timing of its chip.
pub fn carry_badge(to: &mut Canvas, index: usize) {
    let chip = to.scene.shapes[index].clone();
    for (badge, owner) in to.scene.shapes.iter_mut().zip(&to.owners) {
        let is_its = *owner == to.owners[index]
            && (badge.layer, badge.entity) == (Layer::Badges, chip.entity);
        if !is_its || !matches!(badge.entrance, Entrance::From(_)) {
            continue;
        }
        let shift =
            |point: &Point| point.offset(badge.pose.x - chip.pose.x, badge.pose.y - chip.pose.y);
        badge.entrance = match &chip.entrance {
            Entrance::From(points) => Entrance::From(points.iter().map(shift).collect()),
            Entrance::Legs(legs) => {
                Entrance::Legs(legs.iter().map(|(time, at)| (*time, shift(at))).collect())
            }
            other => other.clone(),
        };
        badge.timing.clone_from(&chip.timing);
    }
}

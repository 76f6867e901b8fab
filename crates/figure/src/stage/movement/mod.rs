//! The one movement of a step: what travels, from where to where, and in what order things change.

mod items;
mod journey;
mod schedule;

use halfwheel_view::frame::{Frame, Row, SideFrame};
use halfwheel_view::head::{Content, State};
use halfwheel_view::state::Status;
use halfwheel_view::{MachineId, Millis};

use self::items::{carry_badge, copy, drop_lost_items, is_of, new_items, source_within};
use self::journey::Journey;
use self::schedule::{LOOK_UP, MOVE_WITHIN, PREPARE, SETTLE, Schedule, TRAVEL, time_shapes};
use super::canvas::Canvas;
use super::layout::Layout;
use super::row;
use crate::motion::Motion;

/// A run starts empty, unless its figure starts later than that.
const START_OF_RUN: Millis = 1_000;

/// The state that the first step moves from.
pub fn first_state(frame: &Frame, side: &SideFrame) -> State {
    let mut state = side.waiting.clone().unwrap_or_else(|| side.state.clone());
    state.at = frame.gap.as_ref().map_or(state.at, |gap| gap.start);
    if side.state.at < START_OF_RUN {
        for section in state.machines.iter_mut().flat_map(|head| &mut head.sections) {
            match &mut section.content {
                Content::Lanes(lanes) => lanes.iter_mut().for_each(|lane| lane.items.clear()),
                Content::Rows(lane) => lane.items.clear(),
                _ => {}
            }
        }
    }
    state
}

/// The longest turn of the wheels on either side, so that both sides cross a gap at one pace.
pub fn longest_turn(frame: &Frame) -> Option<Millis> {
    let states = frame.sides.iter().filter_map(|side| side.waiting.as_ref());
    let sections = states.flat_map(|state| &state.machines).flat_map(|head| &head.sections);
    let turns = sections.filter_map(|section| match &section.content {
        Content::Timer(timer) if timer.turning => Some(timer.tick * u64::from(timer.buckets)),
        _ => None,
    });
    turns.max()
}

/// In a gap nothing travels along an arrow, but an item is still copied from its source.
pub fn prepare_gap(from: &mut Canvas, to: &mut Canvas) {
    for index in new_items(from, to) {
        if let Some(source) = source_within(from, to, index) {
            copy(from, to, source, index);
        }
    }
}

pub fn step(layout: &Layout, row: Option<&Row>, mut from: Canvas, mut to: Canvas) -> Motion {
    let ends = row.and_then(row::ends);
    let sender = ends.and_then(|(sender, _)| sender);
    let receiver = ends.map(|(_, receiver)| receiver);
    let arrivals = new_items(&from, &to);
    let copies: Vec<_> = arrivals
        .iter()
        .filter_map(|&index| Some((source_within(&from, &to, index)?, index)))
        .collect();
    let crashed = row.map(crashed).unwrap_or_default();
    // Two sides keep one schedule, so that they move together.
    let is_paired = layout.stage.outline.sides.len() > 1;
    let has_timer = |index: &usize| to.owners[*index].is_timer();
    let is_slow = is_paired
        || ends.is_none()
        || row.and_then(row::loss).is_some()
        || !copies.is_empty()
        || arrivals.iter().any(has_timer);
    let looks_up = row.is_some_and(|row| row.lookup.is_some()) && !is_paired;
    let look_up = PREPARE..PREPARE + if looks_up { LOOK_UP } else { 0.0 };
    let travel = look_up.end..look_up.end + if ends.is_some() || is_paired { TRAVEL } else { 0.0 };
    let settle = travel.end
        ..travel.end
            + match (is_slow, ends) {
                (true, None) if arrivals.iter().any(has_timer) && !is_paired => {
                    TRAVEL + MOVE_WITHIN
                }
                (true, _) => MOVE_WITHIN,
                (false, _) => SETTLE,
            };
    let schedule = Schedule { look_up, travel, settle };

    time_shapes(&mut from, row, sender, &schedule);
    time_shapes(&mut to, row, sender, &schedule);
    drop_lost_items(&mut from, &to, &crashed);
    for &(source, index) in &copies {
        copy(&mut from, &mut to, source, index);
    }

    let mut passing = Vec::new();
    if let Some((row, receiver)) = row.zip(receiver) {
        let is_delivered = |index: &&usize| {
            to.owners[**index].machine() == Some(receiver)
                && is_of(&to.scene.shapes[**index], row)
                && copies.iter().all(|(_, copied)| copied != *index)
        };
        let delivered = arrivals.iter().find(is_delivered).copied();
        let journey = Journey { layout, row, sender, receiver, schedule: &schedule };
        passing.extend(looks_up.then(|| journey.probe(&from, &to)).flatten());
        passing.extend(journey.travel(&mut from, &mut to, delivered));
    }
    for &index in &arrivals {
        carry_badge(&mut to, index);
    }
    Motion::between(&from.scene, to.scene, &passing, schedule.settle.end)
}

fn crashed(row: &Row) -> Vec<MachineId> {
    let down = row.stopped.iter().filter(|(_, status)| *status == Status::Down);
    down.map(|(machine, _)| *machine).collect()
}

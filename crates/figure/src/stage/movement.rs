//! The one movement of a step: what travels, from where to where, and in what order things change.

use std::collections::HashSet;
use std::ops::Range;

use halfwheel_view::frame::{Frame, Row, RowKind, SideFrame};
use halfwheel_view::head::{Content, State};
use halfwheel_view::outline::MachineKind;
use halfwheel_view::state::{Status, Tone};
use halfwheel_view::{MachineId, Millis};

use super::canvas::{Canvas, Owner};
use super::layout::Layout;
use super::row::Arrow;
use super::{chip, row};
use crate::geometry::Point;
use crate::motion::Motion;
use crate::scene::{Entrance, Exit, Layer, Part, Shape};

/// These lengths are in real milliseconds. First the rows make room and the sender gets ready.
const PREPARE: f32 = 220.0;
/// A `SELECT` goes to the database and comes back.
const LOOK_UP: f32 = 900.0;
/// A message drops to its arrow, runs along it and rises to its place.
const TRAVEL: f32 = 950.0;
const ALONG_THE_ARROW: Range<f32> = 0.22..0.78;
/// Then the receiver changes, which takes longer if something moves within it, or falls.
const SETTLE: f32 = 300.0;
const MOVE_WITHIN: f32 = 750.0;

/// A run starts empty, unless its figure starts later than that.
const START_OF_RUN: Millis = 1_000;

/// The parts of a step, in real milliseconds.
struct Schedule {
    look_up: Range<f32>,
    travel: Range<f32>,
    settle: Range<f32>,
}

impl Schedule {
    fn share(&self, span: &Range<f32>) -> Option<Range<f32>> {
        Some(span.start / self.settle.end..span.end / self.settle.end)
    }
}

fn part_of(span: &Range<f32>, part: Range<f32>) -> Range<f32> {
    let length = span.end - span.start;
    span.start + part.start * length..span.start + part.end * length
}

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
    if row.is_some_and(|row| matches!(row.kind, RowKind::Note(_))) {
        feed_timers(&mut to, &arrivals);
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
    Motion::between(&from.scene, to.scene, &passing, schedule.settle.end)
}

/// The timeout service hears of an order from the commit of its row, so a new timer sets out from
/// there.
fn feed_timers(to: &mut Canvas, arrivals: &[usize]) {
    let machines = to.layout.stage.machines();
    let Some(orders) = machines.iter().position(|machine| machine.id == "orders-db") else {
        return;
    };
    for &index in arrivals {
        let shapes = &mut to.scene.shapes;
        let is_its_row = |(shape, owner): &(&Shape, &Owner)| {
            owner.machine() == Some(orders as MachineId)
                && (shape.layer, shape.entity) == (Layer::Items, shapes[index].entity)
        };
        let row = shapes.iter().zip(&to.owners).find(is_its_row).map(|(row, _)| row.pose.point());
        if let (Some(row), Entrance::From(own)) = (row, &mut shapes[index].entrance)
            && to.owners[index].is_timer()
        {
            own.insert(0, row);
        }
    }
}

fn crashed(row: &Row) -> Vec<MachineId> {
    let down = row.stopped.iter().filter(|(_, status)| *status == Status::Down);
    down.map(|(machine, _)| *machine).collect()
}

/// The diagram and the sender change first, the new row's arrow is drawn as its message travels,
/// and the other machines change on its arrival.
fn time_shapes(
    canvas: &mut Canvas,
    row: Option<&Row>,
    sender: Option<MachineId>,
    schedule: &Schedule,
) {
    let own = row.map(|row| format!("row {}/", row.step));
    let is_lost = row.and_then(row::loss).is_some();
    let along = part_of(&schedule.travel, ALONG_THE_ARROW);
    let prepare = 0.0..PREPARE;
    for (shape, owner) in canvas.scene.shapes.iter_mut().zip(&canvas.owners) {
        let part = own.as_ref().and_then(|own| shape.key.strip_prefix(own));
        // A row that has been seen is there already, and only slides.
        let is_new = row.is_some_and(|row| row.step > canvas.layout.stage.seen || row.step == 0);
        let span = match (owner, part.filter(|_| is_new)) {
            (Owner::Diagram, Some("tip")) if is_lost => along.end - 60.0..along.end + 120.0,
            (Owner::Diagram, Some("shaft" | "tip")) => along.clone(),
            (Owner::Diagram, Some("lookup/shaft" | "lookup/tip"))
                if !schedule.look_up.is_empty() =>
            {
                part_of(&schedule.look_up, 0.1..0.4)
            }
            (Owner::Diagram, Some("lookup/label" | "lookup/shaft" | "lookup/tip" | "number")) => {
                PREPARE / 2.0..PREPARE + 100.0
            }
            (Owner::Diagram, Some("label")) => schedule.travel.start..schedule.travel.start + 250.0,
            (Owner::Diagram, _) => prepare.clone(),
            // A sender lets go of what it sends only once that has left.
            (Owner::Machine(machine, _), _) if Some(*machine) == sender => {
                schedule.travel.start - PREPARE..schedule.travel.start + 100.0
            }
            (Owner::Machine(..), _)
                if shape.layer < Layer::Pointers && shape.layer != Layer::Labels =>
            {
                part_of(&schedule.settle, 0.0..0.4)
            }
            (Owner::Machine(..), _) => {
                part_of(&schedule.settle, shape.timing.clone().unwrap_or(0.0..1.0))
            }
        };
        shape.timing = schedule.share(&span);
    }
}

/// What a machine held in memory falls out of it when it crashes.
fn drop_lost_items(from: &mut Canvas, to: &Canvas, crashed: &[MachineId]) {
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

fn new_items(from: &Canvas, to: &Canvas) -> Vec<usize> {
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

fn is_of(item: &Shape, row: &Row) -> bool {
    item.entity.is_none() || item.entity == row.entity.as_ref().map(|entity| entity.id)
}

/// The items of one machine. Those that are still in play come last.
fn items_of(canvas: &Canvas, machine: MachineId) -> impl DoubleEndedIterator<Item = usize> + use<> {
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
fn source_within(from: &Canvas, to: &Canvas, index: usize) -> Option<usize> {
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
fn copy(from: &mut Canvas, to: &mut Canvas, source: usize, index: usize) {
    let has_gone = !keys(to).contains(&from.scene.shapes[source].key);
    let old = &mut from.scene.shapes[source];
    let new = &mut to.scene.shapes[index];
    new.entrance = Entrance::From(vec![old.pose.point()]);
    if has_gone {
        old.exit = Exit::To(vec![new.pose.point()]);
        old.timing.clone_from(&new.timing);
    }
}

/// The way of a row's message from one machine to another.
struct Journey<'a> {
    layout: &'a Layout<'a>,
    row: &'a Row,
    sender: Option<MachineId>,
    receiver: MachineId,
    schedule: &'a Schedule,
}

impl Journey<'_> {
    /// The index of the item of the row's order in a machine.
    fn item_in(&self, canvas: &Canvas, machine: Option<MachineId>) -> Option<usize> {
        let entity = self.row.entity.as_ref()?.id;
        items_of(canvas, machine?).rfind(|index| canvas.scene.shapes[*index].entity == Some(entity))
    }

    /// Where a message leaves or enters a machine: at its order's item, or else at the foot.
    fn port(&self, canvases: [&Canvas; 2], machine: Option<MachineId>) -> Option<Point> {
        let held = canvases.into_iter().find_map(|canvas| {
            Some(canvas.scene.shapes[self.item_in(canvas, machine)?].pose.point())
        });
        let head = self.layout.head_of(machine)?;
        let foot = (head.bottom() - self.layout.metrics.chip).max(head.centre().y);
        held.or(Some(Point::new(head.centre().x, foot)))
    }

    /// A message that leaves nothing new behind is a dot, and not a chip.
    fn dot(&self, key: &str, at: Point) -> Shape {
        let dot = Part::circle("face", Point::default(), 0.62 * self.layout.metrics.em);
        let entity = self.row.entity.as_ref().map(|entity| entity.id);
        Shape {
            class: "item solid dot",
            entity,
            ..Shape::new(key, Layer::Travellers, at).with(dot)
        }
    }

    /// The `SELECT` before the message: out to the order's row, and back.
    fn probe(&self, from: &Canvas, to: &Canvas) -> Option<Shape> {
        let home = self.port([from, to], self.sender)?;
        let row = self.port([to, from], self.row.lookup)?;
        let mut legs = vec![(0.0, home)];
        if let Some((arrow, y)) = self.layout.lookup_arrow(self.row).zip(to.lookup_y) {
            legs.extend([(0.1, Point::new(arrow.start, y)), (0.4, Point::new(arrow.end, y))]);
        }
        legs.extend([(0.58, row), (0.7, row)]);
        let metrics = self.layout.metrics;
        let lens = Part::circle("lens", Point::default(), 0.72 * metrics.chip);
        let mut probe = Shape { class: "probe", parts: vec![lens], ..self.dot("probe", home) };
        probe.entrance = Entrance::Legs(legs);
        probe.timing = self.schedule.share(&self.schedule.look_up);
        Some(probe)
    }

    /// Sends the new item `delivered` along the arrow, or else returns a shape that stands for the
    /// message.
    fn travel(
        &self,
        from: &mut Canvas,
        to: &mut Canvas,
        delivered: Option<usize>,
    ) -> Option<Shape> {
        let arrow = self.layout.arrow_of(self.row).zip(to.arrow_y);
        let on_arrow =
            |(Arrow { start, end, .. }, y): (Arrow, f32)| [start, end].map(|x| Point::new(x, y));
        let arrow = arrow.map(on_arrow);
        let start = self.port([from, to], self.sender).or(arrow.map(|[start, _]| start))?;
        let mut legs = vec![(0.0, start)];
        let timing = self.schedule.share(&self.schedule.travel);
        let goal = self.port([to, from], Some(self.receiver))?;
        if row::loss(self.row).is_some() {
            let halfway = Point::new((start.x + goal.x) / 2.0, (start.y + goal.y) / 2.0);
            let end = arrow.map_or(halfway, |[_, end]| end);
            legs.extend(arrow.map(|[start, _]| (ALONG_THE_ARROW.start, start)));
            legs.push((ALONG_THE_ARROW.end, end));
            let lost = self.dot("message", end);
            return Some(Shape {
                entrance: Entrance::Legs(legs),
                exit: Exit::Fall,
                timing,
                ..lost
            });
        }
        if let Some([start, end]) = arrow {
            legs.extend([(ALONG_THE_ARROW.start, start), (ALONG_THE_ARROW.end, end)]);
        }
        let Some(index) = delivered else {
            return Some(Shape {
                entrance: Entrance::Legs(legs),
                timing,
                ..self.dot("message", goal)
            });
        };
        if let Some(source) = self.item_in(from, self.sender) {
            from.scene.shapes[source].exit = Exit::Fade;
        }
        let item = &mut to.scene.shapes[index];
        let is_commit = matches!(self.row.kind, RowKind::Call { .. })
            && self.layout.stage.machines()[self.receiver as usize].kind == MachineKind::Database
            && item.class == chip::class(Tone::Solid);
        if is_commit {
            // The row is written before it is committed, so it arrives dashed and then turns solid.
            let written = Shape { key: "message".into(), layer: Layer::Travellers, ..item.clone() };
            item.entrance = Entrance::Fade;
            let class = chip::class(Tone::Tentative);
            return Some(Shape { class, entrance: Entrance::Legs(legs), timing, ..written });
        }
        item.timing = timing;
        if let Entrance::From(own) = &item.entrance {
            // A timer goes on from its arrow by the way that its wheel gives it.
            let whole = self.schedule.travel.start..self.schedule.settle.end;
            let share = TRAVEL / (whole.end - whole.start);
            legs.iter_mut().for_each(|(time, _)| *time *= share);
            legs.extend(own.last().map(|point| (share, *point)));
            item.timing = self.schedule.share(&whole);
        }
        item.entrance = Entrance::Legs(legs);
        None
    }
}

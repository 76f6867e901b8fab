//! When each part of a step moves.

use std::ops::Range;

use halfwheel_view::MachineId;
use halfwheel_view::frame::Row;

use crate::scene::Layer;
use crate::stage::canvas::{Canvas, Owner};
use crate::stage::row;

/// These lengths are in real milliseconds. First the rows make room and the sender gets ready.
pub const PREPARE: f32 = 220.0;
/// A `SELECT` goes to the database and comes back.
pub const LOOK_UP: f32 = 900.0;
/// A message drops to its arrow, runs along it and rises to its place.
pub const TRAVEL: f32 = 950.0;
pub const ALONG_THE_ARROW: Range<f32> = 0.22..0.78;
/// Then the receiver changes, which takes longer if something moves within it, or falls.
pub const SETTLE: f32 = 300.0;
pub const MOVE_WITHIN: f32 = 750.0;

/// The parts of a step, in real milliseconds.
pub struct Schedule {
    pub look_up: Range<f32>,
    pub travel: Range<f32>,
    pub settle: Range<f32>,
}

impl Schedule {
    pub fn share(&self, span: &Range<f32>) -> Option<Range<f32>> {
        Some(span.start / self.settle.end..span.end / self.settle.end)
    }
}

fn part_of(span: &Range<f32>, part: Range<f32>) -> Range<f32> {
    let length = span.end - span.start;
    span.start + part.start * length..span.start + part.end * length
}

/// The diagram and the sender change first, the new row's arrow is drawn as its message travels,
/// and the other machines change on its arrival.
pub fn time_shapes(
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

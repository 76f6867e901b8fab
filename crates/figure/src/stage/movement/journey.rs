//! The way of a row's message from one machine to another.

use halfwheel_view::MachineId;
use halfwheel_view::frame::{Row, RowKind};
use halfwheel_view::outline::MachineKind;
use halfwheel_view::state::Tone;

use super::items::items_of;
use super::schedule::{ALONG_THE_ARROW, Schedule, TRAVEL};
use crate::geometry::Point;
use crate::scene::{Entrance, Exit, Layer, Part, Shape};
use crate::stage::canvas::Canvas;
use crate::stage::layout::Layout;
use crate::stage::row::Arrow;
use crate::stage::{chip, row};

pub struct Journey<'a> {
    pub layout: &'a Layout<'a>,
    pub row: &'a Row,
    pub sender: Option<MachineId>,
    pub receiver: MachineId,
    pub schedule: &'a Schedule,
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
    pub fn probe(&self, from: &Canvas, to: &Canvas) -> Option<Shape> {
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
    pub fn travel(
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
        let goal = self.port([from, to], Some(self.receiver))?;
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

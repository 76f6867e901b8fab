//! The shapes of one row of the sequence diagram.

use halfwheel_text::width::wrap;
use halfwheel_view::frame::{Ending, Loss, Row, RowKind};
use halfwheel_view::{Entity, MachineId};

use super::chip;
use super::layout::Layout;
use crate::geometry::{Number, Point, Rect};
use crate::scene::{Anchor, Entrance, Layer, Part, Shape, bold_width_of, fit, fit_bold, width_of};

const MAX_CAPTION_LINES: usize = 8;
/// The room that an arrow and the margins of its caption take, in lines.
const LINES_OF_A_ROW: usize = 3;

/// An arrow between two lifelines. A lost one ends short of the second.
#[derive(Clone, Copy)]
pub struct Arrow {
    pub start: f32,
    pub end: f32,
    pub is_lost: bool,
}

/// A few words in a line, with an order's chip and an icon before them.
struct Tag<'a> {
    class: &'static str,
    entity: Option<&'a Entity>,
    icon: Option<Icon>,
    text: &'a str,
    size: f32,
}

#[derive(Clone, Copy)]
enum Icon {
    Bolt,
    Store,
}

/// The machines that a row goes from and to.
pub fn ends(row: &Row) -> Option<(Option<MachineId>, MachineId)> {
    match row.kind {
        RowKind::Message { from, to, .. } | RowKind::Call { from, to } => Some((from, to)),
        _ => None,
    }
}

pub fn loss(row: &Row) -> Option<Loss> {
    if let RowKind::Message { loss, .. } = row.kind { loss } else { None }
}

impl Layout<'_> {
    /// Two machines that share a lifeline have no arrow between them.
    pub fn arrow(
        &self,
        from: Option<MachineId>,
        to: MachineId,
        loss: Option<Loss>,
    ) -> Option<Arrow> {
        let start = self.lifeline(from);
        let goal = self.lifeline(Some(to));
        let end = match loss {
            Some(Loss::ReceiverDown) => goal - (goal - start).signum() * self.metrics.em,
            Some(Loss::OnTheWay) => start + (goal - start) * 0.7,
            None => goal,
        };
        (start != goal).then_some(Arrow { start, end, is_lost: loss.is_some() })
    }

    pub fn arrow_of(&self, row: &Row) -> Option<Arrow> {
        ends(row).and_then(|(from, to)| self.arrow(from, to, loss(row)))
    }

    /// The arrow of the `SELECT` that comes before a row's own.
    pub fn lookup_arrow(&self, row: &Row) -> Option<Arrow> {
        self.arrow(ends(row)?.0, row.lookup?, None)
    }

    fn label_size(&self) -> f32 {
        (1.08 * self.metrics.em).round()
    }

    fn room_for_labels(&self) -> Rect {
        let rows = self.rows.unwrap_or_default();
        Rect { x: rows.x + self.gutter, width: rows.width - self.gutter - 2.0, ..rows }
    }

    /// The lines of a caption that must leave room in the diagram for `beside` more.
    fn caption_lines(&self, text: &str, beside: usize) -> Vec<String> {
        let room = self.room_for_labels().width - 2.0 * self.metrics.em;
        let text: String = text.chars().take(1_000).collect();
        let mut lines = wrap(&text, 100, (room * 100.0 / self.label_size()) as i32);
        let fitting = (self.rows.unwrap_or_default().height / self.metrics.line) as usize;
        lines.truncate(MAX_CAPTION_LINES.min(fitting.saturating_sub(beside).max(1)));
        lines
    }

    fn caption_height(&self, text: &str, beside: usize) -> f32 {
        self.caption_lines(text, beside).len() as f32 * self.metrics.line + 1.4 * self.metrics.em
    }

    /// The part of a row's box that is left above the caption of its step.
    pub fn above_caption(&self, row: &Row, area: Rect) -> Rect {
        Rect { height: area.height - self.step_caption_height(row), ..area }
    }

    fn step_caption_height(&self, row: &Row) -> f32 {
        let height =
            |text: &String| self.caption_height(text, LINES_OF_A_ROW) - 0.4 * self.metrics.em;
        row.caption.as_ref().map_or(0.0, height).round()
    }

    pub fn gap_height(&self) -> f32 {
        (2.1 * self.metrics.em).round()
    }

    fn arrow_height(&self) -> f32 {
        (2.8 * self.metrics.em).round()
    }

    pub fn row_height(&self, row: &Row) -> f32 {
        let em = self.metrics.em;
        let own = match row.kind {
            RowKind::Caption => self.caption_height(&row.label, 1),
            RowKind::Breach => 3.6 * em,
            _ => self.arrow_height(),
        };
        own.round()
            + self.lookup_arrow(row).map_or(0.0, |_| self.arrow_height())
            + self.step_caption_height(row)
    }

    /// The height of the arrow in a row that ends at `bottom`, and of a `SELECT` above it.
    pub fn arrow_heights(&self, bottom: f32) -> (f32, f32) {
        let y = bottom - (0.7 * self.metrics.em).round();
        (y, y - self.arrow_height())
    }

    /// A tag that is centred on a point, but moved to stay inside the rows.
    fn tag(&self, key: String, at: Point, Tag { class, entity, icon, text, size }: Tag) -> Shape {
        let em = self.metrics.em;
        let room = self.room_for_labels();
        let pad = if class.starts_with("label") { 0.25 * em } else { 0.7 * size };
        let entity = entity.filter(|_| self.stage.outline.entities > 1);
        let letter = entity.map(|entity| fit(&entity.label, em, 4.0 * em));
        let chip_width =
            letter.as_ref().map(|text| (bold_width_of(text, em) + 0.4 * em).max(1.3 * em));
        let icon_width = icon.map_or(0.0, |_| 1.15 * em);
        let lead = chip_width.map_or(0.0, |width| width + 0.35 * em) + icon_width;
        let is_bold = class == "tag breach";
        let text = if is_bold { fit_bold } else { fit }(text, size, room.width - lead - 2.0 * pad);
        let width = lead + if is_bold { bold_width_of } else { width_of }(&text, size) + 2.0 * pad;
        let height = if class.starts_with("label") { 1.4 * size } else { 1.9 * size };
        let x = at.x.min(room.right() - width / 2.0).max(room.x + width / 2.0);
        let plate = Rect::around(Point::default(), width, height);
        let mut shape = Shape::new(key, Layer::Rows, Point::new(x.round(), at.y)).with(Part::rect(
            "plate",
            plate,
            height / 2.0,
        ));
        let left = plate.x + pad;
        if let Some((letter, width)) = letter.zip(chip_width) {
            let centre = Point::new(left + width / 2.0, 0.0);
            shape.parts.push(Part::rect("face", Rect::around(centre, width, 1.3 * em), 0.35 * em));
            shape.parts.push(Part::text("letter", centre, em, letter));
        }
        let centre = Point::new(left + lead - 0.65 * em, 0.0);
        match icon {
            Some(Icon::Bolt) => shape.parts.push(chip::bolt(centre, em)),
            Some(Icon::Store) => {
                let outlines = chip::cylinder(Rect::around(centre, 0.8 * em, em), 0.16 * em);
                shape.parts.push(Part::path("icon", outlines.concat()));
            }
            None => {}
        }
        shape.parts.push(Part::text("words", Point::new(lead / 2.0, 0.0), size, text));
        Shape { class, entity: entity.map(|entity| entity.id), ..shape }
    }

    /// The labelled break before a row.
    pub fn gap_shapes(&self, row: &Row, area: Rect) -> Vec<Shape> {
        let room = self.room_for_labels();
        let y = area.centre().y;
        let line =
            Shape::new(format!("row {}/break", row.step), Layer::Rows, Point::new(room.x, y))
                .with(Part::path("time", format!("M0 0H{}", Number(room.width - self.metrics.em))));
        let text = row.gap.as_deref().unwrap_or_default();
        let tag = Tag { class: "label gap", entity: None, icon: None, text, size: self.metrics.em };
        let at = Point::new(area.centre().x, y);
        vec![line, self.tag(format!("row {}/gap", row.step), at, tag)]
    }

    pub fn row_shapes(&self, row: &Row, whole: Rect) -> Vec<Shape> {
        let area = self.above_caption(row, whole);
        let key = format!("row {}", row.step);
        let size = self.label_size();
        let mut shapes = Vec::new();
        let (y, lookup_y) = self.arrow_heights(area.bottom());
        let tag =
            Tag { class: "label", entity: row.entity.as_ref(), icon: None, text: &row.label, size };
        let above =
            |arrow: Arrow, y: f32| Point::new((arrow.start + arrow.end) / 2.0, y - 0.95 * size);
        if let Some(arrow) = self.lookup_arrow(row) {
            let key = format!("{key}/lookup");
            let tag = Tag { entity: None, text: "SELECT", ..tag };
            shapes.push(self.tag(format!("{key}/label"), above(arrow, lookup_y), tag));
            shapes.extend(self.arrow_shapes(&key, row, "arrow call", arrow, lookup_y));
        }
        if let Some(arrow) = self.arrow_of(row) {
            let class = match row.kind {
                _ if arrow.is_lost => "arrow lost",
                _ if row.is_repeat => "arrow repeat",
                RowKind::Call { .. } => "arrow call",
                _ => "arrow",
            };
            let tag = match row.is_harm {
                true => Tag { class: "label struck", icon: Some(Icon::Bolt), ..tag },
                false => tag,
            };
            shapes.push(self.tag(format!("{key}/label"), above(arrow, y), tag));
            shapes.extend(self.arrow_shapes(&key, row, class, arrow, y));
        } else if row.kind == RowKind::Caption {
            let Rect { x, width, .. } = self.room_for_labels();
            let lines = self.caption_lines(&row.label, 1);
            shapes.push(self.caption(format!("{key}/label"), &lines, Rect { x, width, ..area }));
        } else {
            let (class, icon, place) = self.note_look(row);
            let x = place.map_or(area.centre().x, |machine| self.lifeline(machine));
            let size =
                if row.kind == RowKind::Breach { (1.45 * self.metrics.em).round() } else { size };
            let at = Point::new(x, area.centre().y);
            let mut note = self.tag(format!("{key}/label"), at, Tag { class, icon, size, ..tag });
            note.entity = row.entity.as_ref().map(|entity| entity.id);
            shapes.push(Shape { entrance: Entrance::Pop, ..note });
        }
        if let Some(text) = &row.caption {
            let lines = self.caption_lines(text, LINES_OF_A_ROW);
            let below = self.under_row(
                row,
                &lines,
                Rect { y: area.bottom(), height: whole.height - area.height, ..area },
            );
            shapes.push(self.caption(format!("{key}/caption"), &lines, below));
        }
        shapes
    }

    /// The class and icon of a row without an arrow, and its machine unless it spans them all.
    fn note_look(&self, row: &Row) -> (&'static str, Option<Icon>, Option<Option<MachineId>>) {
        let is_store = |machine: Option<MachineId>| {
            let kind = |id: MachineId| self.stage.machines()[id as usize].kind;
            let own = self.columns[self.column_of(machine)].machines[0];
            machine.is_some_and(|machine| kind(machine) != kind(own))
        };
        match row.kind {
            RowKind::Message { from, loss: Some(_), .. } | RowKind::Fault(from) => {
                ("tag fault", Some(Icon::Bolt), Some(from))
            }
            RowKind::Message { from, to, .. } | RowKind::Call { from, to } => {
                let has_store = is_store(from) || is_store(Some(to));
                ("tag note", has_store.then_some(Icon::Store), Some(from))
            }
            RowKind::Note(machine) => {
                ("tag note", is_store(machine).then_some(Icon::Store), Some(machine))
            }
            RowKind::Recovery(machine) => ("tag good", None, Some(Some(machine))),
            RowKind::Breach => ("tag breach", None, None),
            RowKind::End(Ending::Broken) => ("tag fault", None, None),
            RowKind::End(Ending::Holds) => ("tag good", None, None),
            RowKind::End(Ending::Open) | RowKind::Caption => ("tag open", None, None),
        }
    }

    fn arrow_shapes(
        &self,
        key: &str,
        row: &Row,
        class: &'static str,
        arrow: Arrow,
        y: f32,
    ) -> [Shape; 2] {
        let em = self.metrics.em;
        let entity = row.entity.as_ref().map(|entity| entity.id);
        let length = arrow.end - arrow.start;
        let back = -length.signum() * 0.8 * em;
        let start = Point::new(arrow.start, y);
        let shaft = Shape::new(format!("{key}/shaft"), Layer::Rows, start)
            .with(Part::path("shaft", format!("M0 0H{}", Number(length + back / 2.0))));
        let reach = 0.42 * em;
        let corner = |x: f32, y: f32| Point::new(x, y);
        let tip = match arrow.is_lost {
            true => Part::path(
                "cross",
                format!(
                    "M{}L{}M{}L{}",
                    corner(-reach, -reach),
                    corner(reach, reach),
                    corner(reach, -reach),
                    corner(-reach, reach)
                ),
            ),
            false => {
                Part::path("tip", format!("M0 0L{}L{}z", corner(back, -reach), corner(back, reach)))
            }
        };
        let tip = Shape::new(format!("{key}/tip"), Layer::Rows, Point::new(arrow.end, y)).with(tip);
        let entrance = if arrow.is_lost { Entrance::Pop } else { Entrance::From(vec![start]) };
        [
            Shape { class, entity, entrance: Entrance::Extend, ..shaft },
            Shape { class, entity, entrance, ..tip },
        ]
    }

    /// A box as wide as a step's caption, under the arrow or the note that it belongs to.
    fn under_row(&self, row: &Row, lines: &[String], area: Rect) -> Rect {
        let room = self.room_for_labels();
        let widest = lines.iter().map(|line| width_of(line, self.label_size())).fold(0.0, f32::max);
        let width = (widest + 2.0 * self.metrics.em).min(room.width);
        let middle = match (self.arrow_of(row), self.note_look(row).2) {
            (Some(arrow), _) => (arrow.start + arrow.end) / 2.0,
            (None, Some(machine)) => self.lifeline(machine),
            (None, None) => room.centre().x,
        };
        Rect { x: (middle - width / 2.0).min(room.right() - width).max(room.x), width, ..area }
    }

    fn caption(&self, key: String, lines: &[String], area: Rect) -> Shape {
        let line = self.metrics.line;
        let plate =
            Rect::around(Point::default(), area.width - self.metrics.pad, area.height - 6.0);
        let mut shape = Shape::new(key, Layer::Rows, area.centre()).with(Part::rect(
            "plate",
            plate,
            0.5 * self.metrics.em,
        ));
        for (index, text) in lines.iter().enumerate() {
            let y = (index as f32 - (lines.len() - 1) as f32 / 2.0) * line;
            shape.parts.push(Part::text("words", Point::new(0.0, y), self.label_size(), text));
        }
        Shape { class: "tag caption", ..shape }
    }

    /// The row's number, and in a picture its time.
    pub fn number(&self, row: &Row, area: Rect, time: Option<String>) -> Shape {
        let em = self.metrics.em;
        let y =
            if self.arrow_of(row).is_some() { area.bottom() - 1.4 * em } else { area.centre().y };
        let right = self.number_width() - 0.3 * em;
        let number = Part::text("number", Point::new(right, 0.0), em, (row.step + 1).to_string());
        let mut shape =
            Shape::new(format!("row {}/number", row.step), Layer::Rows, Point::new(area.x, y))
                .with(number.anchored(Anchor::End));
        let time =
            time.map(|time| Part::text("aside", Point::new(right + 0.6 * em, 0.0), em, time));
        shape.parts.extend(time.map(|time| time.anchored(Anchor::Start)));
        shape
    }
}

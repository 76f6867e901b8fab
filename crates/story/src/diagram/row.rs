//! The shapes of one row.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::scenario::fault;
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind};
use halfwheel_sim::trace::{Event, EventDetail, EventId, Fate, LostTo, NodeStatus};

use super::Diagram;
use crate::markup::{clip, escape, order_class, text_width, wrap};
use crate::put;
use crate::story::{Beat, BeatKind, Narrator};

const FONT: i32 = 14;
const CHIP_FONT: i32 = 12;
const ARROW_HEIGHT: i32 = 46;
const ARROW_Y: i32 = 33;
const NOTE_HEIGHT: i32 = 38;
const GAP_HEIGHT: i32 = 34;
const LINE_HEIGHT: i32 = 20;
const MAX_CAPTION_LINES: usize = 8;

const CYLINDER: &str =
    r#"<path class="store" d="M0-4c0-3 11-3 11 0v8c0 3-11 3-11 0zM0-4c0 3 11 3 11 0"/>"#;
const BOLT: &str = r#"<path class="bolt" d="M7-8 0 2h4.5L3.5 8 11-2H6.5z"/>"#;

pub struct Row {
    pub height: i32,
    /// The inside of an `<svg>` of the diagram's width and this height. Inside an element of class
    /// `moving`, its arrow travels.
    pub shapes: String,
    /// Where the row's arrow starts and ends, in pixels.
    pub arrow: Option<(i32, i32)>,
}

/// A chip, an icon and a few words, in a line.
struct Tag<'a> {
    class: &'a str,
    order: Option<EntityId>,
    icon: &'a str,
    text: String,
}

impl Diagram<'_> {
    fn percent(&self, x: i32) -> String {
        let hundredths = x * 10_000 / self.width;
        format!("{}.{:02}%", hundredths / 100, hundredths % 100)
    }

    /// Pins shapes measured in pixels at a place that stretches with the row.
    fn pin(&self, x: i32, y: i32, shapes: &str) -> String {
        format!(r#"<svg x="{}" y="{y}" overflow="visible">{shapes}</svg>"#, self.percent(x))
    }

    /// Draws the lifelines. They show each node as it is before `from` in the upper half, and
    /// before `to` in the lower.
    fn lifelines(&self, height: i32, from: EventId, to: EventId) -> Row {
        let mut shapes = String::new();
        for (index, column) in self.columns.iter().enumerate() {
            let x = self.percent(self.centre(index));
            let mut line = |status, top: i32, bottom: i32| {
                let class = match status {
                    NodeStatus::Up => "life",
                    NodeStatus::Paused => "life paused",
                    NodeStatus::Down => "life down",
                };
                put!(
                    shapes,
                    r#"<line class="{class}" x1="{x}" x2="{x}" y1="{top}" y2="{bottom}"/>"#
                );
            };
            let [before, after] =
                [from, to].map(|event| self.story.status_before(column.nodes[0], event));
            line(before, 0, if before == after { height } else { height / 2 });
            if before != after {
                line(after, height / 2, height);
            }
        }
        Row { height, shapes, arrow: None }
    }

    /// Draws a tag centred on `x`, but moved to stay inside the row.
    fn tag(&self, x: i32, y: i32, Tag { class, order, icon, text }: Tag) -> String {
        let letter =
            order.map(|order| clip(&self.narrator.run.cast().entities.label(order), CHIP_FONT, 64));
        let chip_width =
            letter.as_ref().map_or(0, |letter| (text_width(letter, CHIP_FONT) + 8).max(18));
        let lead = chip_width
            + if letter.is_some() { 5 } else { 0 }
            + if icon.is_empty() { 0 } else { 16 };
        let text = clip(&text, FONT, self.width - lead - 22);
        let width = lead + text_width(&text, FONT) + if letter.is_some() { 12 } else { 18 };
        let left = (x - width / 2).min(self.width - width - 1).max(1) - x;
        let mut shapes = format!(
            r#"<g class="tag {class} {}" transform="translate({left})">"#,
            order_class(order)
        );
        put!(shapes, r#"<rect class="plate" y="-13" width="{width}" height="26" rx="13"/>"#);
        if let Some(letter) = &letter {
            put!(
                shapes,
                r#"<rect class="chip" x="4" y="-9" width="{chip_width}" height="18" rx="9"/>"#
            );
            put!(
                shapes,
                r#"<text class="letter" x="{}">{}</text>"#,
                4 + chip_width / 2,
                escape(letter)
            );
        }
        let start = lead + if letter.is_some() { 4 } else { 9 };
        if !icon.is_empty() {
            put!(shapes, r#"<g transform="translate({})">{icon}</g>"#, start - 16);
        }
        put!(shapes, r#"<text x="{}">{}</text></g>"#, (start + width - 8) / 2, escape(&text));
        self.pin(x, y, &shapes)
    }

    /// The labelled break before a beat, if there is one.
    pub fn gap_row(&self, step: usize) -> Option<Row> {
        let y = GAP_HEIGHT / 2;
        let text = self.story.gap_label(step, self.narrator.localizer.words)?;
        let event = self.story.beats[step].event;
        let mut row = self.lifelines(GAP_HEIGHT, event, event);
        put!(row.shapes, r#"<rect class="break" y="{}" width="100%" height="10"/>"#, y - 5);
        put!(row.shapes, r#"<line class="time" x2="100%" y1="{y}" y2="{y}"/>"#);
        row.shapes +=
            &self.tag(self.width / 2, y, Tag { class: "gap", order: None, icon: "", text });
        Some(row)
    }

    pub fn beat_row(&self, step: usize) -> Row {
        let beat = &self.story.beats[step];
        let text = self.label(beat);
        let Some(event) = beat.event(self.narrator.run) else { return self.banner(beat, text) };
        let from = self.column_of(event.node);
        let target = Narrator::target(event).map(|node| self.column_of(node));
        if let Some(to) = target.filter(|to| *to != from) {
            return self.arrow(beat, event, self.centre(from), self.centre(to), text);
        }
        let (class, icon, x) = match event.what {
            EventDetail::Broken(_) => ("broken", "", self.width / 2),
            EventDetail::Fault { .. } => ("fault", BOLT, self.centre(from)),
            EventDetail::Message { fate: Fate::Lost(_), .. } => ("fault", BOLT, self.centre(from)),
            EventDetail::Status(_) => ("back", "", self.centre(from)),
            _ if target.is_some() || self.columns[from].nodes[0].role != event.node.role => {
                ("note", CYLINDER, self.centre(from))
            }
            _ => ("note", "", self.centre(from)),
        };
        // A fault that stops a node is followed at once by the event of its fall.
        let after = beat.event + if class == "fault" { 2 } else { 1 };
        let mut row = self.lifelines(NOTE_HEIGHT, beat.event, after);
        row.shapes += &self.tag(x, NOTE_HEIGHT / 2, Tag { class, order: event.entity, icon, text });
        row
    }

    /// Draws the row of a caption, or of the end.
    fn banner(&self, beat: &Beat, text: String) -> Row {
        if beat.kind == BeatKind::End {
            let class = match self.narrator.ending() {
                "ending.broken" => "end bad",
                "ending.holds" | "ending.timers" => "end good",
                _ => "end open",
            };
            let mut row = self.lifelines(NOTE_HEIGHT / 2, beat.event, beat.event);
            row.shapes += &self.tag(
                self.width / 2,
                NOTE_HEIGHT / 2 + 4,
                Tag { class, order: None, icon: "", text },
            );
            return Row { height: NOTE_HEIGHT + 6, ..row };
        }
        let mut lines = wrap(&clip(&text, FONT, 200 * FONT), FONT, self.width - 32);
        lines.truncate(MAX_CAPTION_LINES);
        let height = lines.len() as i32 * LINE_HEIGHT + 20;
        let mut row = self.lifelines(height, beat.event, beat.event);
        put!(
            row.shapes,
            r#"<rect class="caption" x="1%" y="4" width="98%" height="{}" rx="8"/>"#,
            height - 8
        );
        for (line, index) in lines.iter().zip(1..) {
            put!(
                row.shapes,
                r#"<text x="50%" y="{}">{}</text>"#,
                index * LINE_HEIGHT,
                escape(line)
            );
        }
        row
    }

    /// A beat's label, with what a fault did to its message. Plain text.
    pub fn label(&self, beat: &Beat) -> String {
        let run = self.narrator.run;
        let mut text = self.narrator.label(beat);
        let Some(fault) =
            beat.fault_index.map(|index| &run.scenario().entries(&FAULTS)[index as usize])
        else {
            return text;
        };
        let event = run.event(beat.event);
        match (run.scenario().get_in(fault, &fault::KIND), &event.what) {
            (FaultKind::Duplicate, _) => text += " ×2",
            (FaultKind::Delay, EventDetail::Message { fate: Fate::Arrived { at, .. }, .. }) => {
                put!(text, " +{}", self.narrator.localizer.words.duration((at - event.at) as i64));
            }
            _ => {}
        }
        text
    }

    fn arrow(&self, beat: &Beat, event: &Event, from: i32, to: i32, text: String) -> Row {
        let (lost_to, kind) = match event.what {
            EventDetail::Message { fate: Fate::Lost(to), .. } => (Some(to), "message lost"),
            EventDetail::Message { .. } => (None, "message"),
            _ => (None, "call"),
        };
        let (sign, direction) = if to > from { (1, "right") } else { (-1, "left") };
        let end = match lost_to {
            Some(LostTo::ReceiverDown) => to - sign * 12,
            Some(_) => from + (to - from) * 7 / 10,
            None => to,
        };
        let repeat = if matches!(beat.kind, BeatKind::Repeat { .. }) { " repeat" } else { "" };
        let mut row = self.lifelines(ARROW_HEIGHT, beat.event, beat.event);
        let (class, icon) =
            if beat.fault_index.is_some() { ("label struck", BOLT) } else { ("label", "") };
        row.shapes += &self.tag(
            (from + to) / 2,
            ARROW_Y - 17,
            Tag { class, order: event.entity, icon, text },
        );

        let left = self.percent(from.min(end));
        let width = self.percent((end - from).abs());
        let (tail, tip) = if sign > 0 { ("0", "100%") } else { ("100%", "0") };
        let head = match lost_to {
            Some(_) => r#"<path class="cross" d="M-6-6 6 6M6-6-6 6"/>"#.into(),
            None => format!(r#"<path class="head" d="M0 0l{}-5.5v11z"/>"#, -11 * sign),
        };
        put!(
            row.shapes,
            r#"<svg class="arrow {kind} {direction}{repeat} {}" x="{left}" y="{ARROW_Y}" width="{width}" height="1" overflow="visible"><line class="shaft" x1="{tail}" x2="{tip}"/><circle class="tail" cx="{tail}" r="3"/><g class="tip"><svg x="{tip}" overflow="visible">{head}</svg></g></svg>"#,
            order_class(event.entity)
        );
        Row { arrow: Some((from, end)), ..row }
    }
}

//! The sequence diagram as a page shows it: lifelines and rows that can be pressed.

use halfwheel_shop::role;
use halfwheel_sim::cast::NodeId;
use halfwheel_sim::trace::NodeStatus;
use halfwheel_sim::view::Moment;

use crate::diagram::{Diagram, Row};
use crate::markup::{escape, text_width};
use crate::put;
use crate::session::Cursor;
use crate::words::{Form, clock};

/// A story of up to this many beats can be scrolled through.
const MAX_SHOWN_WHOLE: usize = 36;
/// A longer story is drawn a screenful at a time, so that the page stays the same size and seeking
/// stays quick.
const MAX_BEFORE: usize = 14;
const MAX_AFTER: usize = 2;

/// The room to the left of the rows, for numbers and times. `style/diagram.css` has the same
/// figures.
pub fn gutter(pane_width: i32) -> i32 {
    if pane_width >= 520 { 76 } else { 22 }
}

pub fn heads(diagram: &Diagram, moment: &Moment) -> String {
    let words = diagram.narrator.localizer.words;
    let mut html = String::new();
    for (index, column) in diagram.columns.iter().enumerate() {
        let status =
            moment.nodes.iter().find(|node| node.id == column.nodes[0]).map(|node| node.status);
        let (class, state) = match status {
            Some(NodeStatus::Down) => ("down", words.html("screen.down", &[])),
            Some(NodeStatus::Paused) => ("paused", words.html("screen.paused", &[])),
            _ => ("", product(diagram, column.nodes[0]).into()),
        };
        let room = diagram.width / diagram.columns.len() as i32 - 8;
        let fit = if column.name.split(' ').any(|word| text_width(word, 15) > room) {
            " tight"
        } else {
            ""
        };
        let name = escape(&column.name);
        let hint = words.html("screen.break-node", &[]);
        put!(
            html,
            r#"<button type="button" class="lifeline {class}{fit}" data-act="column:{index}" title="{hint}"><span>{name}<small>{state}</small></span></button>"#
        );
    }
    html
}

/// Names the product behind a node, for the roles whose names do not say what they are.
fn product(diagram: &Diagram, node: NodeId) -> &'static str {
    let localizer = diagram.narrator.localizer;
    let member = localizer
        .cast
        .position(node)
        .filter(|_| matches!(node.role, role::BROKER | role::DELAY_STORE));
    member
        .and_then(|place| {
            localizer.words.find(&format!("product.{}", localizer.cast.nodes[place].system))
        })
        .unwrap_or("")
}

fn svg(row: &Row) -> String {
    format!(
        r#"<svg class="shapes" height="{}" aria-hidden="true">{}</svg>"#,
        row.height, row.shapes
    )
}

/// `under_current` is markup that goes below the row of the cursor.
pub fn rows(diagram: &Diagram, cursor: Cursor, under_current: &str) -> String {
    let story = diagram.story;
    let narrator = diagram.narrator;
    let mut html = String::new();
    let is_short = story.beats.len() <= MAX_SHOWN_WHOLE;
    let [before, after] = if is_short { [MAX_SHOWN_WHOLE; 2] } else { [MAX_BEFORE, MAX_AFTER] };
    let first = cursor.step.saturating_sub(before);
    let last = cursor.furthest.clamp(cursor.step, cursor.step + after).min(story.last_step());
    if first > 0 {
        let label =
            narrator.localizer.words.fill("screen.earlier", &[("count", &first.to_string())]);
        html +=
            &crate::controls::button(&format!("seek:{}", first - 1), "earlier quiet", "", &label);
    }
    for step in first..=last + usize::from(cursor.is_crossing && last == cursor.step) {
        let is_ahead = step > cursor.step;
        if let Some(gap) = diagram.gap_row(step) {
            let class = match is_ahead {
                true if cursor.is_crossing && step == cursor.step + 1 => "current",
                true => "ahead",
                false => "",
            };
            put!(
                html,
                r#"<div class="row {class}" data-id="gap {step}"><span class="when"></span>{}</div>"#,
                svg(&gap)
            );
        }
        let Some(beat) = story.beats.get(step).filter(|_| step <= last) else { break };
        let class = match step == cursor.step && !cursor.is_crossing {
            true if cursor.is_moving => "current moving",
            true => "current",
            false if is_ahead => "ahead",
            false => "",
        };
        let detail = if beat.is_detail { " detail" } else { "" };
        let number = step + 1;
        let time = clock(beat.at as i64);
        let sentence = escape(&narrator.sentence(beat, Form::Plain));
        put!(
            html,
            r#"<button type="button" class="row {class}{detail}" data-id="beat {step}" data-act="beat:{step}"><span class="when"><b>{number}</b> <i>{time}</i></span><span class="unseen"> {sentence}</span>{}</button>"#,
            svg(&diagram.beat_row(step))
        );
        if step == cursor.step {
            html += under_current;
        }
    }
    html
}

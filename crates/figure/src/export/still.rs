//! A still picture: every row at once, under the machines as they end up.

use halfwheel_text::exact_clock;
use halfwheel_view::frame::{Frame, RowKind};
use halfwheel_view::head::{Content, Head};
use halfwheel_view::outline::Panel;

use super::narration::{paragraph, promises};
use super::picture::{Body, Picture, STAGE_HEIGHT};
use crate::markup::{Markup, group};

pub fn write(picture: &Picture) -> Markup {
    picture.file(|body, side| draw(picture, body, side))
}

fn draw(picture: &Picture, body: &mut Body, side: usize) {
    let width = picture.width();
    let mut frame = picture.last_frame().clone();
    frame.sides[side].rows = picture.rows(side).cloned().collect();
    show_fullest_timer(picture, &mut frame, side);
    let scene = picture.stage(side, width, STAGE_HEIGHT).whole(&frame);
    body.add(scene.height, &scene);
    // Without the diagram the captions would be lost.
    for row in picture.rows(side).filter(|_| !picture.shows(Panel::Diagram)) {
        if let Some(text) =
            (row.kind == RowKind::Caption).then_some(&row.label).or(row.caption.as_ref())
        {
            let (height, caption) = paragraph("", 15.0, width, text);
            body.add(height, group(&caption, caption.pose));
        }
    }
    let verdict = frame.sides[side].verdict.as_ref().filter(|_| picture.shows(Panel::Promises));
    if let Some((height, pills)) = verdict.map(|verdict| promises(verdict, width)) {
        body.add(height, pills.iter().map(|pill| group(pill, pill.pose)).collect::<Markup>());
    }
}

fn tasks_in_buckets(head: &Head) -> Option<u32> {
    head.sections.iter().find_map(|section| match &section.content {
        Content::Timer(timer) => Some(timer.held.saturating_sub(timer.pending)),
        _ => None,
    })
}

/// A wheel is empty at the end, so unless the author chose where to stop it is shown at its
/// fullest, with the time in its name.
fn show_fullest_timer(picture: &Picture, frame: &mut Frame, side: usize) {
    if !picture.recording.is_whole {
        return;
    }
    let states = picture.recording.frames.iter().rev().map(|frame| &frame.sides[side].state);
    for (machine, head) in frame.sides[side].state.machines.iter_mut().enumerate() {
        let fullest = states.clone().max_by_key(|state| tasks_in_buckets(&state.machines[machine]));
        if let Some(state) = fullest.filter(|_| tasks_in_buckets(head).is_some()) {
            *head = state.machines[machine].clone();
            head.name = format!("{} · {}", head.name, exact_clock(state.at as i64));
            head.as_of = Some(state.at);
        }
    }
}

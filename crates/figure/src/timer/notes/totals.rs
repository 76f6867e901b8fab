//! Notes on the timer as a whole.

use halfwheel_text::count;

use super::line::Style;
use super::list::{Notes, Rank};
use crate::timer::drawing::Drawing;

/// In fewer ems than this, a sentence would break between a number and its unit.
const MIN_WIDTH_FOR_PROSE: f32 = 10.0;

/// Says how many tasks a heat map stands for.
pub fn add_load(notes: &mut Notes) {
    let Drawing { timer, words, at, .. } = *notes.drawing;
    let held = count(timer.held.into());
    let most = count(timer.greatest_load().into());
    let [long, short] = ["timer.load", "timer.load-short"]
        .map(|key| words.fill(key, &[("count", &held), ("most", &most)]));
    let wordings: &[&str] = if timer.greatest_load() == 0 { &[&short] } else { &[&long, &short] };
    if let Some(note) = notes.add_text("load", Rank::LeadingTask, Style::Plain, wordings) {
        // The total falls all through a gap, and must not run ahead of the clock.
        note.since = Some(at);
    }
}

pub fn add_dimensions(notes: &mut Notes) {
    let Drawing { timer, words, .. } = *notes.drawing;
    let short = if timer.load.is_empty() {
        words.get("timer.heap-top")
    } else {
        format!("{} × {}", timer.buckets, words.duration(timer.tick as i64))
    };
    let long = timer.dimensions.plain();
    let wordings: &[&str] =
        if notes.width < MIN_WIDTH_FOR_PROSE { &[&short] } else { &[&long, &short] };
    notes.add_text("dimensions", Rank::Dimensions, Style::Soft, wordings);
}

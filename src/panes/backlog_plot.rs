//! The backlog from the start of the story to the present.

use std::fmt::Write;

use halfwheel_text::{clock, count};
use halfwheel_view::pane::Backlog;
use leptos::prelude::*;

use crate::app::App;

/// The size of the plot's `viewBox`. It is stretched to the pane.
const WIDTH: u64 = 600;
const HEIGHT: u64 = 100;

/// The room above the highest point, for the line's own width.
const HEADROOM: u64 = 4;

#[component]
pub fn BacklogPlot(backlog: Backlog) -> impl IntoView {
    let words = App::get().words();
    let Backlog { span, top, points } = backlog;
    let now = points.last().map_or(0, |(_, size)| *size);
    let mut path = format!("M0 {HEIGHT}");
    for (at, size) in points {
        let _ =
            write!(path, "L{} {}", at * WIDTH / span, HEIGHT - size * (HEIGHT - HEADROOM) / top);
    }
    let _ = write!(path, "V{HEIGHT}");
    view! {
        <p class="panel-title"><span>{words.fill("console.backlog", &[("now", &count(now))])}</span></p>
        <svg
            class="plot"
            viewBox=format!("0 0 {WIDTH} {HEIGHT}")
            preserveAspectRatio="none"
            aria-hidden="true"
        >
            <path d=path />
        </svg>
        <p class="axis">
            <span>{clock(0)}</span>
            <span>{words.fill("console.scale", &[("top", &count(top))])}</span>
            <span>{clock(span as i64)}</span>
        </p>
    }
}

//! A log and its readers as one table, with a column for each offset.

use halfwheel_sim::view::Lane;

use super::state::cell;
use crate::markup::escape;
use crate::{Localizer, put};

/// A line is drawn down the table at every cursor, and what lies between a reader's cursor and the
/// end is `held`.
pub fn aligned(lanes: &[Lane], localizer: &Localizer) -> String {
    let first = lanes[0].first;
    let end = lanes[0].first + lanes[0].cells.len() as u64;
    let edge = |offset: u64| {
        if lanes.iter().any(|lane| lane.cursors[0].1 == offset) { "edge" } else { "" }
    };
    let mut html =
        String::from(r#"<div class="aligned" tabindex="0"><table><tr><th scope="row">offset</th>"#);
    for offset in first..=end {
        put!(html, r#"<td class="{}">{offset}</td>"#, edge(offset));
    }
    for lane in lanes {
        let name = lane.name.as_ref().map(|name| escape(&localizer.value(name)));
        put!(html, r#"</tr><tr><th scope="row">{}</th>"#, name.unwrap_or_default());
        for (own, offset) in lane.cells.iter().zip(first..) {
            put!(html, r#"<td class="{}">{}</td>"#, edge(offset), cell(own, "", localizer));
        }
        let (key, stop) = lane.cursors[0];
        let label = localizer.words.html(key, &[]);
        let held = end - stop.max(first);
        if held > 0 {
            put!(
                html,
                r#"<td class="edge stop held" colspan="{held}">{label} {stop}</td><td class="edge"></td>"#
            );
        } else {
            put!(html, r#"<td class="edge stop">{label} {stop}</td>"#);
        }
    }
    html + "</tr></table></div>"
}

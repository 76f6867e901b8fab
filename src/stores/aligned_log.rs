//! A log and its readers as one table, with a column for each offset.

use halfwheel_view::state::Lane;
use leptos::prelude::*;

use super::cell::StoredCell;

/// A line is drawn down the table at every cursor, and what lies between a reader's cursor and the
/// end is hatched.
#[component]
pub fn AlignedLog(lanes: Vec<Lane>) -> impl IntoView {
    let first = lanes[0].first;
    let end = first + lanes[0].cells.len() as u64;
    let stops: Vec<u64> = lanes.iter().map(|lane| lane.cursors[0].1).collect();
    let edge = |offset| if stops.contains(&offset) { "edge" } else { "" };
    let heading = |offset: u64| view! { <td class=edge(offset)>{offset.to_string()}</td> };
    let cell = |(cell, offset)| view! { <td class=edge(offset)><StoredCell cell /></td> };
    let row = |lane: Lane| {
        let (cursor, stop) = &lane.cursors[0];
        let held = end - first.max(*stop);
        let class = if held > 0 { "edge stop held" } else { "edge stop" };
        view! {
            <tr>
                <th scope="row">{lane.name.unwrap_or_default()}</th>
                {lane.cells.into_iter().zip(first..).map(cell).collect_view()}
                <td
                    class=class
                    colspan=held.max(1).to_string()
                >
                    {format!("{cursor} {stop}")}
                </td>
                {(held > 0).then(|| view! { <td class="edge"></td> })}
            </tr>
        }
    };
    view! {
        <div class="aligned" tabindex="0">
            <table>
                <tbody>
                    <tr>
                        <th scope="row">"offset"</th>
                        {(first..=end).map(heading).collect_view()}
                    </tr>
                    {lanes.into_iter().map(row).collect_view()}
                </tbody>
            </table>
        </div>
    }
}

//! The rows of a table, with what an operator can do to each.

use halfwheel_figure::scene::order_class;
use halfwheel_text::count;
use halfwheel_view::state::{Table, TableRow};
use leptos::prelude::*;

use super::value::ValueText;
use crate::app::App;
use crate::ui::OfferButton;

#[component]
pub fn StoredTable(table: Table) -> impl IntoView {
    let app = App::get();
    let Table { columns, rows, total } = table;
    if rows.is_empty() {
        return view! { <p class="empty">{app.text("screen.no-rows")}</p> }.into_any();
    }
    let left_out = total.saturating_sub(rows.len() as u64);
    let more = move || app.words().fill("screen.more-rows", &[("count", &count(left_out))]);
    let row = |TableRow { entity, values, tone, offer }| {
        let colour = order_class(entity.map(|entity| entity.id));
        let cells = values.into_iter().map(|value| view! { <td><ValueText value /></td> });
        view! {
            <tr class=format!("{} {colour}", tone.name())>
                {cells.collect_view()}
                {offer.map(|offer| view! { <td><OfferButton offer /></td> })}
            </tr>
        }
    };
    let headings = columns.into_iter().map(|column| view! { <th>{column}</th> });
    view! {
        <table>
            <thead><tr>{headings.collect_view()}</tr></thead>
            <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
        </table>
        {(left_out > 0).then(|| view! { <p class="empty">{more}</p> })}
    }
    .into_any()
}

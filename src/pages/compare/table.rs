//! A table of outcomes. On a narrow screen the style sheet turns each row into a card.

use halfwheel_view::compare::{Column, Row, RowGroup};
use leptos::prelude::*;

use super::cell::TableCell;
use crate::ui::RichText;

#[component]
pub fn Table(
    id: String,
    bands: Vec<(String, u32)>,
    columns: Vec<Column>,
    groups: Vec<RowGroup>,
) -> impl IntoView {
    let band = |(name, span): (String, u32)| {
        view! { <th class="band" scope="colgroup" colspan=span.to_string()>{name}</th> }
    };
    let bands = (!bands.is_empty())
        .then(|| view! { <tr><td></td> {bands.into_iter().map(band).collect_view()}</tr> });
    let heading = |column: &Column| {
        let class = format!("of-{}", column.kind.name());
        view! { <th class=class scope="col">{column.name.clone()}</th> }
    };
    let row = |row: Row| {
        let cells = row.cells.into_iter().zip(columns.iter().cloned());
        view! {
            <tr>
                <th scope="row">
                    <b>
                        <RichText text=row.name />
                    </b>
                    " "
                    <small>
                        <RichText text=row.detail />
                    </small>
                </th>
                {cells.map(|(cell, column)| view! { <TableCell cell column /> }).collect_view()}
            </tr>
        }
    };
    let group = |group: RowGroup| {
        let span = (columns.len() + 1).to_string();
        let title = group.name.map(|name| {
            view! { <tr class="group"><th scope="rowgroup" colspan=span>{name}</th></tr> }
        });
        view! { <tbody>{title} {group.rows.into_iter().map(row).collect_view()}</tbody> }
    };
    view! {
        <table class=id aria-labelledby="compare-title">
            <thead>
                {bands}
                <tr><td></td> {columns.iter().map(heading).collect_view()}</tr>
            </thead>
            {groups.into_iter().map(group).collect_view()}
        </table>
    }
}

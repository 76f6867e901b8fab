//! A cell of a table: an outcome, as a link to its run.

use halfwheel_view::Rich;
use halfwheel_view::compare::{Cell, CellTone, Column};
use leptos::prelude::*;

use crate::ui::RichText;

/// The cell repeats its column's name, for a screen that is too narrow for the table's head.
#[component]
pub fn TableCell(cell: Cell, column: Column) -> impl IntoView {
    let (class, sign) = match cell.tone {
        CellTone::Good => ("holds", "✓ "),
        CellTone::Caveat => ("parked", "! "),
        CellTone::Bad => ("broken", "✕ "),
        CellTone::Plain => ("plain", ""),
    };
    let note =
        (!cell.note.is_empty()).then(|| view! { " " <small><RichText text=cell.note /></small> });
    view! {
        <td class=format!("of-{}", column.kind.name())>
            <a class=class href=cell.link title=cell.hint>
                <span class="column">{column.name + " "}</span>
                <b>
                    <RichText text=Rich::from(sign) + cell.headline />
                </b>
                {note}
            </a>
        </td>
    }
}

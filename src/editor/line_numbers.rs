//! A number for each line of the text, with the line at fault and those with a warning marked.

use leptos::prelude::*;

use crate::app::App;

#[component]
pub fn LineNumbers(lines: Memo<u32>) -> impl IntoView {
    let app = App::get();
    move || {
        let (class, marked): (_, Vec<u32>) = match (app.refused.get(), app.outline()) {
            (Some(refused), _) => {
                ("", refused.problem.place.iter().map(|place| place.line).collect())
            }
            (None, Some(outline)) => {
                ("idle", outline.warnings.iter().filter_map(|warning| warning.line).collect())
            }
            (None, None) => ("", Vec::new()),
        };
        // The numbers between two marks are one text, since there may be tens of thousands.
        let mut pieces = Vec::new();
        let mut plain = String::new();
        for line in 1..=lines.get() {
            if marked.contains(&line) {
                pieces.push(std::mem::take(&mut plain).into_any());
                pieces.push(view! { <mark class=class>{line}</mark> }.into_any());
            } else {
                plain += &line.to_string();
            }
            plain.push('\n');
        }
        pieces.push(plain.into_any());
        pieces
    }
}

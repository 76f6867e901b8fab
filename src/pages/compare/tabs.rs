//! A link to each table.

use halfwheel_view::compare::TABLES;
use leptos::prelude::*;

#[component]
pub fn TableTabs(label: String, names: Vec<String>, chosen: Memo<&'static str>) -> impl IntoView {
    let tab = |(id, name): (&'static str, String)| {
        let address = format!("#page=compare&table={id}");
        let current = move || (chosen.get() == id).then_some("true");
        view! { <a href=address aria-current=current>{name}</a> }
    };
    view! { <nav aria-label=label>{TABLES.into_iter().zip(names).map(tab).collect_view()}</nav> }
}

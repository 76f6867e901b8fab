//! A row of buttons, of which one is chosen.

use leptos::html::Div;
use leptos::prelude::*;

use super::button::Button;
use crate::browser::dom;

#[component]
pub fn Tabs(
    #[prop(into)] labels: Signal<Vec<String>>,
    #[prop(into)] chosen: Signal<usize>,
    /// The tab in which something is happening, which gets a dot.
    #[prop(optional)]
    marked: Option<Signal<Option<usize>>>,
    #[prop(into)] on_choose: Callback<usize>,
) -> impl IntoView {
    let row = NodeRef::<Div>::new();
    // In a narrow window the row scrolls, and a link may have chosen a tab beyond its edge.
    Effect::new(move || {
        let selector = format!(".tab:nth-child({})", chosen.get() + 1);
        if let Some(row) = row.get()
            && let Ok(Some(tab)) = row.query_selector(&selector)
        {
            dom::centre(&row, &tab);
        }
    });
    view! {
        <div class="tabs" node_ref=row>
            <For each=move || 0..labels.read().len() key=|index| *index let:index>
                <Button
                    class="tab"
                    label=Signal::derive(move || labels.read().get(index).cloned().unwrap_or_default())
                    pressed=Signal::derive(move || chosen.get() == index)
                    class:marked=move || marked.get().flatten() == Some(index)
                    on:click=move |_| on_choose.run(index)
                />
            </For>
        </div>
    }
}

//! A row of buttons, of which one is chosen.

use leptos::prelude::*;

use super::button::Button;

#[component]
pub fn Tabs(
    #[prop(into)] labels: Signal<Vec<String>>,
    #[prop(into)] chosen: Signal<usize>,
    #[prop(into)] on_choose: Callback<usize>,
) -> impl IntoView {
    view! {
        <div class="tabs">
            <For each=move || 0..labels.read().len() key=|index| *index let:index>
                <Button
                    class="tab"
                    label=Signal::derive(move || labels.read().get(index).cloned().unwrap_or_default())
                    pressed=Signal::derive(move || chosen.get() == index)
                    on:click=move |_| on_choose.run(index)
                />
            </For>
        </div>
    }
}

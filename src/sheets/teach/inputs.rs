//! A text box and the items of a list, whose values are the document's.

use leptos::prelude::*;

#[component]
pub fn TextBox(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] placeholder: Signal<String>,
    #[prop(into)] on_change: Callback<String>,
) -> impl IntoView {
    // An answer about another box must not overwrite what is being typed in this one.
    let value = Memo::new(move |_| value.get());
    view! {
        <input
            type="text"
            autocomplete="off"
            aria-label=label
            placeholder=placeholder
            prop:value=value
            on:change=move |event| _ = on_change.try_run(event_target_value(&event))
        />
    }
}

/// The item of a list that is the same as `first`. One that has gone keeps its last look until it is dropped.
pub fn current<T>(list: Signal<Vec<T>>, first: T, is_same: fn(&T, &T) -> bool) -> Memo<T>
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    Memo::new(move |last: Option<&T>| {
        let found = list.read().iter().find(|item| is_same(item, &first)).cloned();
        found.unwrap_or_else(|| last.unwrap_or(&first).clone())
    })
}

//! A button that chooses one or more files.

use leptos::ev::{Event, Targeted};
use leptos::prelude::*;
use web_sys::{File, HtmlInputElement};

use crate::browser::files;

#[component]
pub fn FilePicker(
    label: Signal<String>,
    #[prop(into)] on_choose: Callback<(Vec<File>,)>,
) -> impl IntoView {
    let choose = move |event: Targeted<Event, HtmlInputElement>| {
        let field = event.target();
        let chosen = files::listed(field.files());
        // The same file can then be chosen again.
        field.set_value("");
        if !chosen.is_empty() {
            on_choose.run((chosen,));
        }
    };
    view! {
        <label class="button">
            {label}
            <input type="file" class="unseen" multiple on:change:target=choose />
        </label>
    }
}

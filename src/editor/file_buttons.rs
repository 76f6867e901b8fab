//! The editor's Open and Save.

use leptos::html::Input;
use leptos::prelude::*;

use super::files;
use crate::app::App;
use crate::ui::Button;

#[component]
pub fn FileButtons() -> impl IntoView {
    let app = App::get();
    let picker = NodeRef::<Input>::new();
    let chosen = move |_| {
        let Some(picker) = picker.get() else { return };
        files::open(app, picker.files());
        // Otherwise the same file could not be chosen again.
        picker.set_value("");
    };
    view! {
        <Button
            class="quiet"
            label=app.text("editor.open")
            on:click=move |_| _ = picker.get().map(|picker| picker.click())
        />
        <Button class="quiet" label=app.text("editor.save") on:click=move |_| files::save(app) />
        <input type="file" hidden node_ref=picker on:change=chosen />
    }
}

//! A button.

use leptos::prelude::*;

use super::icon::Icon;
use crate::app::App;
use crate::command::Command;

#[component]
pub fn Button(
    #[prop(into)] label: Signal<String>,
    #[prop(optional)] icon: Option<&'static str>,
    /// Any of `primary`, `danger`, `loud`, `quiet` and `small`. With `bare`, only a screen reader
    /// and the tooltip give the label.
    #[prop(optional)]
    class: &'static str,
    #[prop(optional)] command: Option<Command>,
    /// A disabled button keeps the focus, and does not run its command.
    #[prop(optional, into)]
    disabled: Option<Signal<bool>>,
    /// The state of a button that toggles something.
    #[prop(optional, into)]
    pressed: Option<Signal<bool>>,
) -> impl IntoView {
    let app = App::get();
    let is_bare = class.contains("bare");
    let is_disabled = move || disabled.is_some_and(|disabled| disabled.get());
    let press = move |_| {
        if let Some(command) = command.clone().filter(|_| !is_disabled()) {
            app.run(command);
        }
    };
    view! {
        <button
            type="button"
            class=format!("button {class}")
            title=move || is_bare.then(|| label.get())
            aria-disabled=move || is_disabled().then_some("true")
            aria-pressed=move || pressed.map(|pressed| if pressed.get() { "true" } else { "false" })
            on:click=press
        >
            {icon.map(|name| view! { <Icon name /> })}
            <span class="label">{move || label.get()}</span>
        </button>
    }
}

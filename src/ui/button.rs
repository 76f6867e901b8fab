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
    /// A handler that captures data goes here. Leptos does not replace an `on:click` on a component
    /// when the view around it is rebuilt, so that would go on with the old data.
    #[prop(optional, into)]
    on_press: Option<Callback<()>>,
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
        if is_disabled() {
            return;
        }
        if let Some(command) = command.clone() {
            app.run(command);
        }
        if let Some(on_press) = on_press {
            on_press.run(());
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

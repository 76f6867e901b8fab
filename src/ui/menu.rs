//! Controls that stand in a row where there is room, and behind one button where there is not.

use leptos::ev::{self, KeyboardEvent, MouseEvent};
use leptos::html;
use leptos::prelude::*;

use super::icon::Icon;
use crate::browser::dom;

/// The style sheet decides by the window's width whether the button shows.
#[component]
pub fn Menu(
    class: &'static str,
    icon: &'static str,
    label: Signal<String>,
    children: Children,
) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let opener = NodeRef::<html::Button>::new();
    // Any click closes the menu, unless it is the one that opens it.
    let listener = window_event_listener(ev::click, move |click: MouseEvent| {
        let pressed = dom::around(&click, "button");
        let is_opener = pressed.is_some() && pressed == opener.get_untracked().map(Into::into);
        if is_opener || is_open.get_untracked() {
            is_open.update(|is_open| *is_open = !*is_open);
        }
    });
    on_cleanup(move || listener.remove());
    // The focus must not be left on an item that is no longer shown.
    let refocus = move || {
        if is_open.get_untracked() {
            _ = opener.get_untracked().map(|opener| opener.focus());
        }
    };
    let escape = move |key: KeyboardEvent| {
        if key.key() == "Escape" {
            refocus();
            is_open.set(false);
        }
    };
    view! {
        <div class=format!("menu {class}") on:keydown=escape>
            <button
                type="button"
                class="button opener"
                aria-expanded=move || if is_open.get() { "true" } else { "false" }
                node_ref=opener
            >
                <span class="label">{label}</span>
                <Icon name=icon />
            </button>
            <div class="items" on:click:capture=move |_| refocus()>{children()}</div>
        </div>
    }
}

//! The list of the keyboard's shortcuts.

use leptos::prelude::*;

use crate::app::App;

/// Each row's keys, and the end of its text key.
type Rows = &'static [(&'static [&'static str], &'static str)];

const ON_THE_STAGE: Rows = &[
    (&["→", "PageDown"], "next"),
    (&["←", "PageUp"], "back"),
    (&["Space"], "play"),
    (&["Home", "End"], "ends"),
    (&["Ctrl+Z"], "undo"),
    (&["?"], "list"),
];
const WHEN_PRESENTING: Rows = &[
    (&["PageDown", "→", "↓"], "forward"),
    (&["PageUp", "←", "↑"], "back"),
    (&["N", "P"], "slides"),
    (&["1–9"], "answer"),
    (&["Space"], "play"),
    (&["Home", "End"], "ends"),
    (&["F", "F5"], "full-screen"),
    (&["B", "."], "blank"),
    (&["?"], "list"),
];

#[component]
pub fn KeysSheet() -> impl IntoView {
    let app = App::get();
    let row = move |(keys, name): &(&[&'static str], &str)| {
        view! {
            <dt>{keys.iter().map(|key| view! { <kbd>{*key}</kbd> }).collect_view()}</dt>
            <dd>{app.words().get(&format!("present.key.{name}"))}</dd>
        }
    };
    let rows = move || if app.is_presenting.get() { WHEN_PRESENTING } else { ON_THE_STAGE };
    view! { <dl class="keys">{move || rows().iter().map(row).collect_view()}</dl> }
}

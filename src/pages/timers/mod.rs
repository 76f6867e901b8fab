//! The Timers page: a workbench, and with `view=race` a race. Each keeps its state while the other
//! is in front.

mod bench;
mod race;

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::HtmlElement;

use crate::app::App;
use crate::widgets::{painted, watch};

pub fn page(app: App) -> AnyView {
    let views = painted("timers-views", move || {
        let is_race = app.route.read().get("view") == Some("race");
        let link = |(query, key, is_current): (&str, &str, bool)| {
            format!(
                r##"<a href="#page=timers{query}" aria-current="{is_current}">{}</a>"##,
                app.words().html(key, &[])
            )
        };
        [("", "bench.title", !is_race), ("&amp;view=race", "race.title", is_race)]
            .map(link)
            .concat()
    });
    let parts = vec![views, rooted("bench", app, bench::mount), rooted("race", app, race::mount)];
    view! { <div class="page timers">{parts}</div> }.into_any()
}

/// A `<div>` for a part that paints itself. `mount` returns how, and that is called when the
/// language or the view changes.
fn rooted(class: &'static str, app: App, mount: fn(App, HtmlElement) -> Box<dyn Fn()>) -> AnyView {
    let node = NodeRef::<Div>::new();
    let mut paint = None;
    watch(move || {
        let Some(root) = node.get() else { return };
        let is_race = app.route.read().get("view") == Some("race");
        root.set_hidden(is_race != (class == "race"));
        paint.get_or_insert_with(|| mount(app, root.into()))();
    });
    view! { <div class=class node_ref=node></div> }.into_any()
}

//! The link that a student hands in, with their name in it.

use halfwheel_view::address::Fragment;
use leptos::prelude::*;

use super::share::{Copyable, links};
use crate::app::App;
use crate::route;

#[component]
pub fn HandInSheet() -> impl IntoView {
    let app = App::get();
    let name = RwSignal::new(app.route.read_untracked().get("name").unwrap_or_default().to_owned());
    let link = move || {
        let work = match links::refused_text(app) {
            Some(text) => Fragment::default().with("t", &text),
            None => app.outline().map(|outline| Fragment::parse(&outline.link)).unwrap_or_default(),
        };
        let task = app.route.get().with("name", name.read().trim());
        links::site() + &route::join(&task, &work).to_string()
    };
    view! {
        <div class="field hand-in">
            <label>
                <span>{app.text("doing.name")}</span>
                <input
                    type="text"
                    autocomplete="name"
                    maxlength="80"
                    prop:value=name
                    on:input=move |event| name.set(event_target_value(&event))
                    on:change=move |_| app.set_parameter("name", Some(name.read_untracked().trim()))
                />
            </label>
        </div>
        <Copyable label=app.text("doing.link") text=Signal::derive(link) />
        <p class="empty">{app.text("doing.link-help")}</p>
    }
}

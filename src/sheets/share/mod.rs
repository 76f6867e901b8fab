//! The Share sheet: a link, a frame for course notes, and files.

mod copyable;
mod embed;
mod files;
mod handover;
pub mod links;
mod picture;
mod tick;

use leptos::prelude::*;

pub use self::copyable::Copyable;
use self::embed::Embed;
pub use self::embed::snippet;
use self::files::Files;
pub use self::handover::Handover;
use self::tick::at_step;
use crate::app::App;

#[component]
pub fn ShareSheet() -> impl IntoView {
    let app = App::get();
    let caution = move |key| view! { <p class="caution">{app.text(key)}</p> };
    let has_mistake = move || links::refused_text(app).is_some();
    let link = Signal::derive(move || links::site() + &links::at_step(app).to_string());
    view! {
        {move || has_mistake().then(|| caution("share.unreadable"))}
        <Copyable label=at_step(app, "share.link") text=link />
        {(!links::is_public()).then(|| caution("share.private"))}
        <Files />
        <Embed />
    }
}

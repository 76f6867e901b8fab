//! The page: Leptos components over the data that a worker computes. It holds the reader's document,
//! plays the story, and talks to the browser. Nothing that simulates runs here.

mod answer;
mod app;
mod browser;
mod changes;
mod code;
mod command;
mod editor;
mod engine;
mod history;
mod pages;
mod panels;
mod panes;
mod player;
mod presenter;
mod rewriting;
mod route;
mod routing;
mod search;
mod sheet;
mod sheets;
mod shell;
mod stage;
mod stores;
mod ui;
mod undo;

use halfwheel_text::Lang;
use leptos::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

use app::App;
use browser::{boot, dom};
use shell::Site;

/// `boot.js` calls this once it has the module and the text.
#[wasm_bindgen]
pub fn start() {
    boot::report_panics();
    wasm_bindgen_futures::spawn_local(async {
        let lang = Lang::from_tag(&dom::root().get_attribute("lang").unwrap_or_default());
        let language = boot::language(lang).await.expect("boot.js has loaded the text");
        mount_to_body(move || view! { <Site app=App::new(language, dom::theme()) /> });
    });
}

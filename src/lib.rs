//! The page. `halfwheel_picture` decides what is drawn and what a click does to the scenario; this
//! crate holds the signals, plays the story, and talks to the browser.

mod acts;
mod app;
mod browser;
mod client;
mod editor;
mod keys;
mod notices;
mod pages;
mod playback;
mod routing;
mod sheets;
mod stage;
mod warnings;
mod widgets;

use app::App;
use browser::{boot, dom};
use halfwheel_picture::Lang;
use halfwheel_shop::language;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

/// `boot.js` calls this once it has the text, and as much of the code as the address needs.
#[wasm_bindgen]
pub fn start() {
    boot::report_panics();
    wasm_bindgen_futures::spawn_local(async {
        let lang = Lang::from_tag(&dom::root().get_attribute("lang").unwrap_or_default());
        let words = boot::words(lang).await.expect("boot.js has loaded the text");
        // Everything is mounted into the elements of `index.html`, which already show the first
        // picture.
        mount_to_body(move || {
            let app = App::new(words);
            routing::follow_address(app);
            stage::paint(app);
            playback::run(app);
            acts::listen(app);
            client::follow_scenario(app);
            keys::listen(app);
            pages::mount(app);
            editor::mount(app);
            warnings::mount(app);
            sheets::mount(app);
            widgets::watch(|| _ = dom::performance().mark("halfwheel:ready"));
        });
    });
}

/// The JSON that `halfwheel run --json` prints, or nothing for a text that cannot be read. Tests
/// hold the two equal.
#[wasm_bindgen]
pub fn report(text: &str) -> Option<String> {
    Some(halfwheel_shop::report(&language::read(text).ok()?.with_variant(0)).to_json())
}

//! What `public/boot.js` provides.

use std::cell::{Cell, RefCell};

use halfwheel_text::{Lang, Words};
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Worker;

use super::dom;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = halfwheelAsset)]
    fn load(path: &str) -> Promise;

    #[wasm_bindgen(js_name = halfwheelWorker)]
    fn start_worker() -> Promise;

    #[wasm_bindgen(js_name = halfwheelPanic)]
    fn show_panic(message: &str, scenario: &str);

    #[wasm_bindgen(thread_local_v2, js_name = halfwheelFragment)]
    static FRAGMENT: Option<String>;
}

/// The text of one language: parsed for the page, and as it came for the workers.
pub struct Language {
    pub words: Words,
    pub source: &'static str,
}

thread_local! {
    static SCENARIO: RefCell<String> = const { RefCell::new(String::new()) };
    static LANGUAGES: [Cell<Option<&'static Language>>; 2] =
        const { [Cell::new(None), Cell::new(None)] };
}

/// A file of the site by its plain name, whether the site is a folder or one file. `boot.js` has
/// checked it, and asks the host for no name that the build did not write.
pub async fn asset(path: &str) -> Option<Vec<u8>> {
    let bytes = JsFuture::from(load(path)).await.ok()?;
    Some(bytes.unchecked_into::<Uint8Array>().to_vec())
}

/// Starts a worker with the engine loaded.
pub async fn worker() -> Option<Worker> {
    JsFuture::from(start_worker()).await.ok().map(JsCast::unchecked_into)
}

/// Each language is loaded once, and then kept for good.
pub async fn language(lang: Lang) -> Option<&'static Language> {
    if let Some(language) = LANGUAGES.with(|loaded| loaded[lang as usize].get()) {
        return Some(language);
    }
    let bytes = asset(&format!("text/{}.txt", lang.code())).await?;
    let source: &str = String::from_utf8(bytes).ok()?.leak();
    let language: &Language =
        Box::leak(Box::new(Language { words: Words::parse(lang, source), source }));
    LANGUAGES.with(|loaded| loaded[lang as usize].set(Some(language)));
    Some(language)
}

/// The fragment that an exported one-file page opens on.
pub fn own_fragment() -> Option<String> {
    FRAGMENT.with(Clone::clone)
}

pub fn is_embedded() -> bool {
    dom::root().has_attribute("data-embed")
}

/// Says, before running it, which scenario a panic would be about.
pub fn remember_scenario(text: &str) {
    SCENARIO.set(text.into());
}

pub fn remembered_scenario() -> String {
    SCENARIO.with_borrow(Clone::clone)
}

pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        show_panic(&panic.to_string(), &remembered_scenario());
    }));
}

//! What `public/boot.js` provides.

use std::cell::{Cell, RefCell};
use std::sync::OnceLock;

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

    #[wasm_bindgen(js_name = halfwheelHostedFile)]
    fn load_hosted(path: &str) -> Promise;

    /// Enters full screen, leaves it, or with `None` does whichever is the change.
    #[wasm_bindgen(js_name = halfwheelFullScreen)]
    pub fn full_screen(is_wanted: Option<bool>);

    #[wasm_bindgen(js_name = halfwheelWorker)]
    fn start_worker() -> Promise;

    #[wasm_bindgen(js_name = halfwheelPanic)]
    fn show_panic(message: &str, scenario: &str);

    #[wasm_bindgen(thread_local_v2, js_name = halfwheelFragment)]
    static FRAGMENT: Option<String>;
}

/// The text of one language. It comes in two files, since the opening story needs only the page's.
pub struct Language {
    pub words: Words,
    page_source: &'static str,
    whole_source: OnceLock<String>,
}

impl Language {
    /// All that a worker needs, once [`Self::complete`] has succeeded.
    pub fn whole_source(&self) -> &str {
        self.whole_source.get().expect("a worker's text is loaded before the worker is used")
    }

    /// Loads the text that only a worker uses.
    pub async fn complete(&self) -> Option<()> {
        if self.whole_source.get().is_none() {
            let rest = text(&format!("text/{}.worker.txt", self.words.lang.code())).await?;
            self.whole_source.get_or_init(|| rest + self.page_source);
        }
        Some(())
    }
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

/// A file that someone has put on the site's host, by its path from the page.
pub async fn hosted_file(path: &str) -> Option<Vec<u8>> {
    let bytes = JsFuture::from(load_hosted(path)).await.ok()?;
    Some(bytes.unchecked_into::<Uint8Array>().to_vec())
}

async fn text(path: &str) -> Option<String> {
    String::from_utf8(asset(path).await?).ok()
}

/// Starts a worker with the engine loaded, and meanwhile loads its text in this language.
pub async fn worker(language: &Language) -> Option<Worker> {
    let starting = JsFuture::from(start_worker());
    let has_text = language.complete().await.is_some();
    let worker: Worker = starting.await.ok()?.unchecked_into();
    if !has_text {
        worker.terminate();
    }
    has_text.then_some(worker)
}

/// Each language is loaded once, and then kept for good.
pub async fn language(lang: Lang) -> Option<&'static Language> {
    if let Some(language) = LANGUAGES.with(|loaded| loaded[lang as usize].get()) {
        return Some(language);
    }
    let page_source: &str = text(&format!("text/{}.txt", lang.code())).await?.leak();
    let words = Words::parse(lang, page_source);
    let language: &Language =
        Box::leak(Box::new(Language { words, page_source, whole_source: OnceLock::new() }));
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

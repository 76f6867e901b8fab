//! What `public/boot.js` provides.

use std::cell::{Cell, RefCell};

use halfwheel_picture::{Lang, Words};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::dom;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = halfwheelAsset)]
    fn load(path: &str) -> js_sys::Promise;

    #[wasm_bindgen(js_name = halfwheelPanic)]
    fn show_panic(message: &str, scenario: &str);

    #[wasm_bindgen(js_name = halfwheelLinkNow)]
    fn link_now();

    #[wasm_bindgen(thread_local_v2, js_name = halfwheelFragment)]
    static FRAGMENT: Option<String>;
}

thread_local! {
    static IS_LINKED: Cell<bool> = const { Cell::new(false) };
    static SCENARIO: RefCell<String> = const { RefCell::new(String::new()) };
    static WORDS: [Cell<Option<&'static Words>>; 2] = const { [Cell::new(None), Cell::new(None)] };
}

/// The build puts a call to this before each use of code that it has moved to `later.wasm`.
#[wasm_bindgen]
pub fn link_later_code() {
    if !IS_LINKED.replace(true) {
        link_now();
    }
}

/// A text file of the site by its plain name, whether the site is a folder or one file. `boot.js`
/// has checked it, and asks the host for no name that the build did not write.
pub async fn asset(path: &str) -> Option<String> {
    JsFuture::from(load(path)).await.ok()?.as_string()
}

/// Each language is loaded once, and then kept for good.
pub async fn words(lang: Lang) -> Option<&'static Words> {
    if let Some(words) = WORDS.with(|loaded| loaded[lang as usize].get()) {
        return Some(words);
    }
    let source = asset(&format!("text/{}.txt", lang.code())).await?;
    let words: &Words = Box::leak(Box::new(Words::parse(lang, source.leak())));
    WORDS.with(|loaded| loaded[lang as usize].set(Some(words)));
    Some(words)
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

pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        SCENARIO.with_borrow(|scenario| show_panic(&panic.to_string(), scenario))
    }));
}

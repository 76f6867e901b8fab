//! What `public/editor/main.js` provides: CodeMirror, downloaded when it is first needed.

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlElement;

/// Takes `input` with the text, `blur`, or `line` with the number of a line that was chosen.
pub type Listener = Closure<dyn Fn(String, JsValue)>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = halfwheelLoadEditor)]
    fn load_script() -> Promise;

    pub type Editor;

    #[wasm_bindgen(js_name = halfwheelNewEditor)]
    pub fn create(
        host: &HtmlElement,
        language: &str,
        is_read_only: bool,
        tell: &Listener,
    ) -> Editor;

    /// Says whether the text was another.
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str) -> bool;

    #[wasm_bindgen(method, js_name = setLabels)]
    pub fn set_labels(this: &Editor, label: &str, hint: &str);

    /// Each mark is an array of a kind, a line and a note.
    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &Editor, marks: &Array);

    /// The offsets count UTF-16 units.
    #[wasm_bindgen(method)]
    pub fn select(this: &Editor, from: u32, to: u32);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}

/// Says whether the editor's script has arrived.
pub async fn load() -> bool {
    JsFuture::from(load_script()).await.is_ok()
}

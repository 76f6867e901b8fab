//! Files that the reader gives or takes, and the clipboard. `files.js` is the other half.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, File};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = halfwheelSave)]
    pub fn save(name: &str, text: &str);

    /// `svg` has an empty style sheet.
    #[wasm_bindgen(js_name = halfwheelSavePng)]
    pub fn save_png(name: &str, svg: &str, style: &str);

    #[wasm_bindgen(js_name = halfwheelCopy)]
    fn select_and_copy(field: &Element) -> js_sys::Promise;

    #[wasm_bindgen(js_name = halfwheelStandalone)]
    fn one_file(fragment: &str) -> js_sys::Promise;
}

/// Copies a field's text. Returns false if the browser refuses, and then leaves the text selected.
pub async fn copy(field: &Element) -> bool {
    JsFuture::from(select_and_copy(field)).await.is_ok()
}

/// The whole site as one page that opens on a fragment.
pub async fn standalone(fragment: &str) -> Option<String> {
    JsFuture::from(one_file(fragment)).await.ok()?.as_string()
}

pub async fn read_start(file: &File, length: usize) -> Option<Vec<u8>> {
    let start = file.slice_with_i32_and_i32(0, length as i32).ok()?;
    Some(js_sys::Uint8Array::new(&JsFuture::from(start.array_buffer()).await.ok()?).to_vec())
}

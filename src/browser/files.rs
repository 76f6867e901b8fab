//! Files that the reader gives or takes, and the clipboard. `files.js` is the other half.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, File, FileList};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = halfwheelSave)]
    pub fn save(name: &str, text: &str);

    #[wasm_bindgen(js_name = halfwheelSavePng)]
    pub fn save_png(name: &str, svg: &str);

    /// Whether a download can work. WeChat's own browser ignores them.
    #[wasm_bindgen(js_name = halfwheelCanSave)]
    pub fn can_save() -> bool;

    /// Paints an exported still picture on a canvas, which it gives the right size.
    #[wasm_bindgen(js_name = halfwheelPaint)]
    pub fn paint(svg: &str, canvas: &Element);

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

pub fn listed(files: Option<FileList>) -> Vec<File> {
    files
        .iter()
        .flat_map(|files| (0..files.length()).filter_map(|index| files.get(index)))
        .collect()
}

pub async fn read_start(file: &File, length: usize) -> Option<Vec<u8>> {
    let start = file.slice_with_i32_and_i32(0, length as i32).ok()?;
    Some(js_sys::Uint8Array::new(&JsFuture::from(start.array_buffer()).await.ok()?).to_vec())
}

/// A name from a title that every file system takes, without its extension.
pub fn name_from(title: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ('\u{4e00}'..='\u{9fff}').contains(&c);
    let words: Vec<_> = title.split(|c| !is_plain(c)).filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        return "halfwheel".into();
    }
    words.join("-").to_ascii_lowercase().chars().take(60).collect()
}

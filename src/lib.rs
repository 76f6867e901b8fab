//! The page.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn mark(name: &str);
}

#[wasm_bindgen(start)]
fn start() {
    mark("halfwheel:ready");
}

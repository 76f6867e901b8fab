//! The real time, by which a race is timed.

#[cfg(target_arch = "wasm32")]
pub fn micros() -> u64 {
    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = performance)]
        fn now() -> f64;
    }
    (now() * 1_000.0) as u64
}

#[cfg(not(target_arch = "wasm32"))]
pub fn micros() -> u64 {
    use std::sync::LazyLock;
    use std::time::Instant;

    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_micros() as u64
}

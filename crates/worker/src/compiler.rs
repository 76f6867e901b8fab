//! Calls into the compiler's module. Each gives `None` until the worker has that module.

use halfwheel_prose::{LessonFile, Mistake};
use halfwheel_spring::Compilation;
use halfwheel_view::protocol::{decode, encode};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = halfwheelCompile)]
    fn call_compiler(kind: &str, request: &[u8]) -> Option<Vec<u8>>;
}

pub fn compile(source: &str, calls: &[(String, String)]) -> Option<Compilation> {
    Some(decode(&call_compiler("java", &encode(&(source, calls)))?))
}

pub fn parse_lesson(text: &str) -> Option<Result<LessonFile, Mistake>> {
    Some(decode(&call_compiler("lesson", &encode(&text))?))
}

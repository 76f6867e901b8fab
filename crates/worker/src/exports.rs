//! What the worker's script calls.

use std::cell::RefCell;

use halfwheel_view::protocol::{Reply, decode, encode};
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::Engine;
use crate::compiler::compile;

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

/// Answers an encoded request, by calling `post` with each encoded reply. A panic is posted as a
/// string.
#[wasm_bindgen]
pub fn answer(request: &[u8], post: &Function) {
    thread_local! {
        static POST: RefCell<Option<Function>> = const { RefCell::new(None) };
    }
    if POST.replace(Some(post.clone())).is_none() {
        std::panic::set_hook(Box::new(|panic| {
            if let Some(post) = POST.take() {
                let _ = post.call1(&JsValue::NULL, &panic.to_string().into());
            }
        }));
        halfwheel_shop::compiled::set_compiler(compile);
    }
    let send = |reply: Reply| {
        let _ = post.call1(&JsValue::NULL, &Uint8Array::from(&encode(&reply)[..]));
    };
    let progress = |events| send(Reply::Progress(events));
    send(ENGINE.with_borrow_mut(|engine| engine.answer(decode(request), &progress)));
}

/// The report of a scenario as JSON, so that a test can compare it with the command's.
#[wasm_bindgen]
pub fn report(text: &str) -> Option<String> {
    halfwheel_shop::compiled::set_compiler(compile);
    let scenario = halfwheel_shop::language::read(text).ok()?.with_variant(0);
    Some(halfwheel_shop::report(&scenario).to_json())
}

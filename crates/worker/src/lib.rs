//! Answers the page's requests. [`Engine`] is ordinary Rust, so the build and the tests use it too.

mod cache;
mod clock;
#[cfg(target_arch = "wasm32")]
mod compiler;
mod engine;
#[cfg(target_arch = "wasm32")]
mod exports;
mod own_lesson;

pub use engine::Engine;

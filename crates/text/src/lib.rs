//! The product's text in English and Chinese. `text/*.toml` holds each key in both.

mod numbers;
mod rename;
pub mod width;
mod words;

pub use halfwheel_view::Lang;
pub use numbers::{clock, count, exact_clock};
pub use words::{Filler, Words, source};

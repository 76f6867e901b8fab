//! A story as a file: Mermaid, a still or an animated SVG, or a page with step controls.

use halfwheel_text::Words;
use halfwheel_view::export::{Options, Recording};

/// A longer link would crowd out the figure that carries it.
const MAX_LINK: usize = 4_000;

pub fn write(_recording: &Recording, _options: &Options, _words: &Words) -> String {
    String::new()
}

pub fn is_on_the_web(address: &str) -> bool {
    address.starts_with("https://") || address.starts_with("http://")
}

/// Whether a file can carry this address, which any reader must be able to follow safely.
pub fn can_link(address: &str) -> bool {
    let is_plain =
        address.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>\"{}".contains(&byte));
    is_on_the_web(address) && is_plain && address.len() <= MAX_LINK
}

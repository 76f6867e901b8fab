//! A story as a file: Mermaid, a still or an animated SVG, or a page with step controls.

mod animation;
mod mermaid;
mod narration;
mod panes;
mod picture;
mod slides;
mod smil;
mod still;
mod style;

use halfwheel_text::Words;
use halfwheel_view::export::{Format, Options, Recording};

use self::picture::Picture;

/// A longer link would crowd out the figure that carries it.
const MAX_LINK: usize = 4_000;

pub fn write(recording: &Recording, options: &Options, words: &Words) -> String {
    let link = options.link.as_deref().filter(|link| can_link(link));
    let picture = Picture { recording, options, words, link };
    match options.format {
        Format::Mermaid => mermaid::write(&picture),
        Format::Svg => format!("{}\n", still::write(&picture)),
        Format::AnimatedSvg => format!("{}\n", animation::write(&picture)),
        Format::Html => format!("{}\n", slides::write(&picture)),
    }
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

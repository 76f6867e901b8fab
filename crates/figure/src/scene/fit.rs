//! Measures text, and fits it into the room that there is.

use halfwheel_text::width::{is_wide, text_width};

/// Estimates the width of a line of text.
pub fn width_of(text: &str, size: f32) -> f32 {
    text_width(text, 100) as f32 * size / 100.0
}

/// The width of bold text in the widest of the systems' fonts. Chinese is no wider in bold.
pub fn bold_width_of(text: &str, size: f32) -> f32 {
    let latin: String = text.chars().filter(|c| !is_wide(*c)).collect();
    width_of(text, size) + 0.15 * width_of(&latin, size)
}

/// Cuts bold text with an ellipsis if it is wider than `room`.
pub fn fit_bold(text: &str, size: f32, room: f32) -> String {
    fit(text, size, room * width_of(text, size) / bold_width_of(text, size).max(1.0))
}

/// Breaks text in two if it is wider than `room`: at a space, between the words of a real name, or
/// between Chinese characters. What still does not fit is cut.
pub fn fit_in_two(text: &str, size: f32, room: f32) -> Vec<String> {
    let pairs = text.char_indices().skip(1).zip(text.chars());
    let breaks = pairs.filter(|&((_, next), last)| {
        matches!(last, ' ' | '_') || is_wide(next) || (last.is_lowercase() && next.is_uppercase())
    });
    let fits = |end: &usize| width_of(text[..*end].trim_end(), size) <= room;
    match breaks.map(|((index, _), _)| index).take_while(fits).last() {
        Some(end) if !fits(&text.len()) => {
            vec![text[..end].trim_end().into(), fit(&text[end..], size, room)]
        }
        _ => vec![fit(text, size, room)],
    }
}

/// Cuts text with an ellipsis if it is wider than `room`.
pub fn fit(text: &str, size: f32, room: f32) -> String {
    halfwheel_text::width::clip(text, 100, (room * 100.0 / size).ceil() as i32)
}

//! Buttons and tabs, as escaped HTML.

use crate::markup::escape;

/// One of the symbols in `index.html`.
pub fn icon(name: &str) -> String {
    format!(
        r##"<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><use href="#icon-{name}"/></svg>"##
    )
}

/// The class `bare` hides the label from the eye, and `shrinks` does so where room is short.
pub fn button(act: &str, class: &str, symbol: &str, label: &str) -> String {
    let label = escape(label);
    let symbol = if symbol.is_empty() { String::new() } else { icon(symbol) };
    let title = if symbol.is_empty() { String::new() } else { format!(r#" title="{label}""#) };
    format!(
        r#"<button type="button" class="button {class}" data-act="{act}"{title}>{symbol}<span class="label">{label}</span></button>"#
    )
}

pub fn tab(act: &str, class: &str, label: &str, is_chosen: bool) -> String {
    button(act, &format!("tab {class}"), "", label).replacen(
        '>',
        &format!(r#" aria-pressed="{is_chosen}">"#),
        1,
    )
}

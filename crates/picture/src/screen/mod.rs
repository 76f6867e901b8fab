//! The regions of the screen, as escaped HTML. The page paints them and handles their clicks, and
//! the build draws the first picture from the same functions.
//!
//! Anything that can be pressed has a `data-act`, which names what it does.

mod aligned;
pub mod breaking;
pub mod chrome;
mod client;
pub mod console;
pub mod editor;
pub mod finding;
pub mod form;
pub mod listing;
pub mod menus;
pub mod rows;
pub mod share;
mod stage;
pub mod state;
pub mod verdict;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::view::{Moment, Panel};
use halfwheel_systems::timers::TimerView;
pub use stage::{REGIONS, Stage, UiState};

use crate::Localizer;
use crate::markup::{escape, order_class};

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

pub fn chip(order: EntityId, localizer: &Localizer) -> String {
    format!(
        r#"<b class="chip {}">{}</b>"#,
        order_class(Some(order)),
        escape(&localizer.cast.entities.label(order))
    )
}

/// The first wheel or heap in the world.
pub fn timer_in(moment: &Moment) -> Option<(&Panel, &TimerView)> {
    moment
        .nodes
        .iter()
        .flat_map(|node| &node.panels)
        .find_map(|panel| Some((panel, TimerView::of(&panel.body)?)))
}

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

mod stage;
pub mod state;
pub mod verdict;

use halfwheel_sim::cast::EntityId;
pub use stage::{REGIONS, Stage, UiState};

use crate::Localizer;
use crate::markup::{escape, order_class};

pub fn chip(order: EntityId, localizer: &Localizer) -> String {
    format!(
        r#"<b class="chip {}">{}</b>"#,
        order_class(Some(order)),
        escape(&localizer.cast.entities.label(order))
    )
}

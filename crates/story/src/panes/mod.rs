//! What the panes beside the stage show.

mod client;
mod console;
mod listing;

pub use client::client;
pub use console::console;
pub use listing::{listing, shown_code};

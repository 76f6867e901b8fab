//! The scenario's text beside the figure, each following the other.

mod file_buttons;
mod files;
mod status;
mod text_box;

pub use file_buttons::FileButtons;
pub use files::{accept_drops, read_text};
pub use text_box::Editor;

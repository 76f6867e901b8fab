//! The Code pane: the reader's Java and the built-in files, the running line, and the check.

mod calls;
mod check;
mod check_button;
mod draft;
mod example_note;
mod findings;
mod guide;
mod line_chooser;
mod line_faults;
mod listing;
mod mistakes;
mod pane;
mod tab_bar;
mod view_state;

pub use check::Check;
pub use check_button::CheckButton;
pub use example_note::example_link;
pub use pane::CodePane;

//! Taking a lesson: its script as the build wrote it, the learner's state, and the panel that shows
//! both.

mod panel;
mod player;
mod progress;
mod script;

pub use player::{Outcome, Player};
pub use progress::Progress;
pub use script::{Cue, Script};

//! Taking a lesson: its script as the build wrote it, the learner's state, and the panel that shows
//! both.

mod panel;
mod player;
mod progress;
mod script;

pub use player::{AttemptStatus, Player};
pub use progress::LearnerProgress;
pub use script::{LessonStep, Script};

//! Plays the story. A movement asks for animation frames, and a step at rest waits on a timer.
//! Paused or out of view, the player does nothing.

mod animation;
mod controls;
mod frames;
mod seeking;
mod state;

pub use state::{Player, Screen};

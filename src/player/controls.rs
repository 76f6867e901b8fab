//! What the transport and the scrubber do.

use halfwheel_view::Step;
use leptos::prelude::*;

use super::state::{Approach, Direction, Player};
use crate::browser::dom;

/// The speeds in percent, in the order in which the button goes through them.
const SPEEDS: [u32; 4] = [100, 200, 400, 50];

impl Player {
    /// Shows the movement into the step that a new story starts at, and plays on. A story that is
    /// not to play stays at rest.
    pub fn start(self, plays: bool) {
        self.is_playing.set(plays);
        if plays {
            self.state.update_value(|state| state.seen = state.target.saturating_sub(1));
            self.go(self.target(), Approach::Forward { crosses_gap: false });
        }
        self.schedule();
    }

    /// Plays on once the sentence on screen has been read.
    pub fn play(self) {
        self.is_playing.set(true);
        self.state.write_value().is_paused_in_gap = false;
        self.schedule();
    }

    pub fn play_until(self, step: Step) {
        self.state.write_value().pause_at = Some(step.max(self.target()));
        self.start(true);
    }

    /// The reader has read the sentence on screen, so the story moves on at once. At the end it
    /// starts again.
    pub fn resume(self) {
        let is_resting = self.state.read_value().direction == Direction::Resting;
        if self.target() == untrack(|| self.last_step()) && is_resting {
            self.state.write_value().seen = 0;
            self.go(0, Approach::Forward { crosses_gap: false });
        } else if is_resting {
            self.go(self.target() + 1, Approach::Forward { crosses_gap: true });
        }
        self.play();
    }

    /// A step's own movement is short, and is finished. In a gap the clock stops where it is.
    pub fn pause(self) {
        if self.is_playing.get_untracked() {
            self.is_playing.set(false);
            let is_in_gap = self.is_in_gap();
            self.state.write_value().is_paused_in_gap = is_in_gap;
        }
        self.state.write_value().pause_at = None;
        self.schedule();
    }

    pub fn next(self) {
        self.pause();
        let is_paused_in_gap = self.state.read_value().is_paused_in_gap;
        let step = self.target() + Step::from(!is_paused_in_gap);
        if step <= untrack(|| self.last_step()) {
            self.go(step, Approach::Forward { crosses_gap: true });
        }
    }

    pub fn back(self) {
        self.pause();
        if let Some(step) = self.target().checked_sub(1) {
            self.go(step, Approach::Backward);
        }
    }

    /// Goes to a step without any movement, and stops there.
    pub fn seek(self, step: Step) {
        self.pause();
        self.go(step, Approach::Jump);
    }

    /// Holds the story at a position between two steps: 2.5 is half way from step 2 to step 3.
    pub fn scrub(self, position: f32) {
        self.pause();
        if position == position.floor() || dom::prefers_stillness() {
            self.go(position.round() as Step, Approach::Jump);
        } else {
            self.go(position.ceil() as Step, Approach::Held(position - position.floor()));
        }
    }

    /// Lets go of the story at a position, from which it moves to the nearest step.
    pub fn settle(self, position: f32) {
        let step = position.round();
        let is_held = self
            .state
            .with_value(|state| state.direction == Direction::Held && state.awaited.is_none());
        let approach = match is_held {
            true if step > position => Approach::Forward { crosses_gap: true },
            true if step < position => Approach::Backward,
            _ => Approach::Jump,
        };
        self.go(step as Step, approach);
    }

    /// Shows the rows of the next steps, faded, as if the reader had been there.
    pub fn preview(self, steps: Step) {
        self.state.write_value().seen = self.target().saturating_add(steps);
        self.go(self.target(), Approach::Jump);
    }

    pub fn cycle_speed(self) {
        let speed = self.speed.get_untracked();
        let place = SPEEDS.iter().position(|known| *known == speed).unwrap_or(0);
        self.speed.set(SPEEDS[(place + 1) % SPEEDS.len()]);
    }

    /// The step that the story is at, or on its way to.
    pub fn target(self) -> Step {
        self.state.read_value().target
    }
}

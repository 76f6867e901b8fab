//! The one loop of animation frames, and the wait between two movements.

use std::rc::Rc;
use std::sync::Arc;

use gloo_timers::callback::Timeout;
use halfwheel_figure::motion::{Motion, dwell};
use leptos::prelude::*;

use super::state::{Approach, Direction, Player, Screen};
use crate::browser::dom;

/// A longer wait between two frames is the tab having been away, and not time to be played.
const MAX_FRAME_MS: f64 = 250.0;
/// Stepping back is for finding one's place, so it goes faster than the story.
const BACKWARD_PACE: f32 = 2.0;

impl Player {
    /// Lets the loop move a figure, for as long as the calling component lives.
    pub fn attach(self, screen: Rc<dyn Screen>) {
        let attached = StoredValue::new_local(screen.clone());
        self.state.write_value().screens.push(screen);
        self.schedule();
        on_cleanup(move || {
            let screen = attached.get_value();
            self.state.write_value().screens.retain(|other| !Rc::ptr_eq(other, &screen));
        });
    }

    /// Stops all work while nobody can see the figure, and takes it up again afterwards.
    pub fn suspend(self, is_suspended: bool) {
        self.state.write_value().is_suspended = is_suspended;
        self.schedule();
    }

    fn motions(self) -> Vec<Arc<Motion>> {
        let screens = self.state.read_value().screens.clone();
        screens.iter().filter_map(|screen| screen.motion()).collect()
    }

    /// The length of the current motion and of its gap, on the side where each is longest.
    pub(super) fn lengths(self) -> (f32, f32) {
        self.motions().iter().fold((0.0, 0.0), |(length, gap), motion| {
            (motion.length.max(length), motion.gap_length().max(gap))
        })
    }

    pub(super) fn is_in_gap(self) -> bool {
        self.state.read_value().direction == Direction::Forward && self.time() < self.lengths().1
    }

    /// Brings the shapes, the clock and the sentence to the current time.
    pub(super) fn show_time(self) {
        let Some(shot) = self.shot.get_untracked() else { return };
        let time = self.time();
        let direction = self.state.read_value().direction;
        let screens = self.state.read_value().screens.clone();
        for screen in screens.iter().filter(|_| shot.moves) {
            screen.pose(time);
        }
        let clock = self.motions().first().map_or(shot.frame.at, |motion| motion.clock_at(time));
        if self.clock.get_untracked() != clock {
            self.clock.set(clock);
        }
        let tells_the_step_before = direction == Direction::Backward || time < self.lengths().1;
        let told =
            shot.before.filter(|_| shot.moves && tells_the_step_before).unwrap_or(shot.frame);
        if !self.frame.read_untracked().as_ref().is_some_and(|frame| Arc::ptr_eq(frame, &told)) {
            self.frame.set(Some(told));
        }
    }

    /// Asks for whatever comes next: an animation frame, the end of a step's stay, or nothing.
    pub fn schedule(self) {
        let state = self.state.read_value();
        let is_seen = !state.is_suspended && !state.screens.is_empty();
        let is_moving = matches!(state.direction, Direction::Forward | Direction::Backward);
        let needs_frame = is_moving && !state.is_paused_in_gap && state.last_tick.is_none();
        let is_resting = state.direction == Direction::Resting && state.awaited.is_none();
        let is_dwelling = state.dwell.is_some();
        drop(state);
        if is_seen && needs_frame {
            self.request_tick(dom::performance().now());
        }
        if !(is_seen && is_resting && self.is_playing.get_untracked()) {
            self.state.write_value().dwell = None;
        } else if !is_dwelling {
            self.stay();
        }
    }

    fn request_tick(self, now: f64) {
        self.state.write_value().last_tick = Some(now);
        request_animation_frame(move || self.tick());
    }

    fn tick(self) {
        let now = dom::performance().now();
        let (length, _) = self.lengths();
        let mut state = self.state.write_value();
        let elapsed = (now - state.last_tick.take().unwrap_or(now)).min(MAX_FRAME_MS);
        let played = elapsed as f32 * self.speed.get_untracked() as f32 / 100.0;
        if state.is_suspended || state.is_paused_in_gap {
            return;
        }
        state.time += match state.direction {
            Direction::Forward => played,
            Direction::Backward => -played * BACKWARD_PACE,
            Direction::Resting | Direction::Held => return,
        };
        let is_over = !(0.0..length).contains(&state.time);
        state.time = state.time.clamp(0.0, length);
        let is_overtaken = state.awaited.is_some();
        let target = state.target;
        drop(state);
        if is_over && !is_overtaken {
            return self.go(target, Approach::Jump);
        }
        self.show_time();
        if !is_over {
            self.request_tick(now);
        }
    }

    /// Stays on a step for as long as its sentence takes to read, unless the story stops there.
    fn stay(self) {
        let (Some(story), Some(frame)) = (self.story.get_untracked(), self.frame.get_untracked())
        else {
            return;
        };
        let pause_at = self.state.read_value().pause_at;
        let stops = [pause_at, story.outline.invitation, Some(story.outline.steps - 1)];
        if stops.contains(&Some(frame.step)) {
            self.state.write_value().pause_at = None;
            return self.is_playing.set(false);
        }
        let stays = frame.sides.iter().map(|side| dwell(&side.sentence.plain()) as u32);
        let stay = stays.max().unwrap_or(0) * 100 / self.speed.get_untracked();
        let go_on = move || self.go(frame.step + 1, Approach::Forward { crosses_gap: true });
        self.state.write_value().dwell = Some(Timeout::new(stay, go_on));
    }
}

//! Going to a step: fetching its frames, and giving them to the figures.

use std::ops::Range;
use std::sync::Arc;

use halfwheel_view::Step;
use halfwheel_view::frame::{Frame, Frames};
use halfwheel_view::opening::Opened;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::frames::FrameCache;
use super::state::{Approach, Direction, Player, Shot, Story};
use crate::browser::dom;
use crate::engine::is_cancelled;

/// How many frames are fetched ahead of the step on screen.
const AHEAD: Step = 2;

impl Player {
    /// Shows another story, at rest. It goes on playing if the last one was.
    pub fn load(self, opened: Opened) {
        let Opened { document, outline, step, frames, .. } = opened;
        self.story.set(Some(Arc::new(Story { document, outline: outline.into() })));
        self.state.update_value(|state| {
            state.frames = FrameCache::default();
            state.frames.add(frames);
            state.seen = 0;
            state.pause_at = None;
        });
        self.go(step, Approach::Jump);
    }

    /// Goes to a step as soon as its frames are here. A later call takes the place of this one.
    pub(super) fn go(self, step: Step, approach: Approach) {
        let step = step.min(untrack(|| self.last_step()));
        let approach = match approach {
            Approach::Held(_) => approach,
            _ if dom::prefers_stillness() => Approach::Jump,
            _ => approach,
        };
        self.state.update_value(|state| {
            state.target = step;
            state.awaited = Some(approach);
            state.dwell = None;
        });
        self.proceed();
    }

    fn proceed(self) {
        let Some(story) = self.story.get_untracked() else { return };
        let (target, awaited) = self.state.with_value(|state| (state.target, state.awaited));
        if let Some(approach) = awaited {
            let step = target + Step::from(approach == Approach::Backward);
            let moves = approach != Approach::Jump;
            let frame = self.cached(step);
            let before = step.checked_sub(1).map(|before| self.cached(before));
            let lacks_before = moves && matches!(before, Some(None));
            let Some(frame) = frame.filter(|_| !lacks_before) else {
                return self.fetch(story, step.saturating_sub(1)..step + 1);
            };
            self.begin(&story, frame, before.flatten(), approach);
        }
        let ahead = target + 1..(target + 1 + AHEAD).min(story.outline.steps);
        let is_scrubbing = self.state.read_value().direction == Direction::Held;
        if let Some(first) = ahead.clone().find(|step| self.cached(*step).is_none())
            && !is_scrubbing
        {
            self.fetch(story, first..ahead.end);
        }
    }

    fn cached(self, step: Step) -> Option<Arc<Frame>> {
        self.state.read_value().frames.get(step)
    }

    /// Only one request is out at a time, so a fast scrub skips the steps that it has passed.
    fn fetch(self, story: Arc<Story>, steps: Range<Step>) {
        if std::mem::replace(&mut self.state.write_value().is_fetching, true) {
            return;
        }
        let answer =
            self.engine.read_value().ask(Frames { document: story.document.clone(), steps });
        spawn_local(async move {
            let answer = answer.await;
            self.state.write_value().is_fetching = false;
            let is_current =
                self.story.get_untracked().is_some_and(|now| Arc::ptr_eq(&now, &story));
            match answer {
                _ if !is_current => self.proceed(),
                Ok(frames) if !frames.is_empty() => {
                    self.state.write_value().frames.add(frames);
                    self.proceed();
                }
                Err(problem) if !is_cancelled(&problem) => {
                    self.notice.set(Some(problem.cause));
                    self.give_up();
                }
                _ => self.give_up(),
            }
        });
    }

    /// Stays at the step on screen, when the frames of another cannot be had.
    fn give_up(self) {
        let shown = self.frame.read_untracked().as_ref().map_or(0, |frame| frame.step);
        if self.state.write_value().awaited.take().is_some() {
            self.state.write_value().target = shown;
            self.is_playing.set(false);
        }
    }

    fn begin(
        self,
        story: &Story,
        frame: Arc<Frame>,
        before: Option<Arc<Frame>>,
        approach: Approach,
    ) {
        let moves = approach != Approach::Jump;
        let is_shown = self
            .shot
            .read_untracked()
            .as_ref()
            .is_some_and(|shot| shot.moves && moves && Arc::ptr_eq(&shot.frame, &frame));
        let seen = self.state.read_value().seen;
        // A movement that turns round, or is let go of, carries on from where it is.
        if !is_shown {
            self.shot.set(Some(Shot {
                outline: story.outline.clone(),
                frame,
                before,
                moves,
                seen,
            }));
        }
        let (length, gap_length) = self.lengths();
        self.state.update_value(|state| {
            state.awaited = None;
            state.is_paused_in_gap = false;
            (state.direction, state.time) = match approach {
                Approach::Jump => (Direction::Resting, 0.0),
                Approach::Held(fraction) => (Direction::Held, fraction * length),
                Approach::Forward { .. } if is_shown => (Direction::Forward, state.time),
                Approach::Backward if is_shown => (Direction::Backward, state.time),
                Approach::Forward { crosses_gap: true } => (Direction::Forward, 0.0),
                Approach::Forward { crosses_gap: false } => (Direction::Forward, gap_length),
                Approach::Backward => (Direction::Backward, length),
            };
            if state.direction == Direction::Resting {
                state.seen = state.seen.max(state.target);
            }
        });
        self.show_time();
        self.schedule();
    }
}

//! The frames of the story that the page has at hand.

use std::collections::VecDeque;
use std::sync::Arc;

use halfwheel_view::Step;
use halfwheel_view::frame::Frame;

/// This is enough for all of the opening story, which has to play without a worker.
const MAX_FRAMES: usize = 96;

#[derive(Default)]
pub struct FrameCache {
    /// The frames in the order in which they came.
    frames: VecDeque<Arc<Frame>>,
}

impl FrameCache {
    pub fn get(&self, step: Step) -> Option<Arc<Frame>> {
        self.frames.iter().find(|frame| frame.step == step).cloned()
    }

    pub fn add(&mut self, frames: Vec<Frame>) {
        for frame in frames {
            self.frames.retain(|known| known.step != frame.step);
            if self.frames.len() == MAX_FRAMES {
                self.frames.pop_front();
            }
            self.frames.push_back(frame.into());
        }
    }
}

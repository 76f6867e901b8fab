//! What the player knows: the story, the place in it, and the figures that draw it.

use std::rc::Rc;
use std::sync::Arc;

use gloo_timers::callback::Timeout;
use halfwheel_figure::motion::Motion;
use halfwheel_view::document::Document;
use halfwheel_view::frame::Frame;
use halfwheel_view::outline::Outline;
use halfwheel_view::{Millis, Rich, Step};
use leptos::prelude::*;

use super::frames::FrameCache;
use crate::engine::Engine;

#[derive(Clone, Copy)]
pub struct Player {
    pub story: RwSignal<Option<Arc<Story>>>,
    /// The frame whose sentence is on screen. In a gap, that is the frame before the gap.
    pub frame: RwSignal<Option<Arc<Frame>>>,
    pub shot: RwSignal<Option<Shot>>,
    /// The simulated time on screen.
    pub clock: RwSignal<Millis>,
    pub is_playing: RwSignal<bool>,
    /// The speed, in percent.
    pub speed: RwSignal<u32>,
    pub(super) state: StoredValue<State, LocalStorage>,
    pub(super) engine: StoredValue<Engine, LocalStorage>,
    pub(super) notice: RwSignal<Option<Rich>>,
}

pub struct Story {
    pub document: Document,
    pub outline: Arc<Outline>,
}

/// What the figures draw: a step at rest, or the movement into it.
#[derive(Clone)]
pub struct Shot {
    pub outline: Arc<Outline>,
    pub frame: Arc<Frame>,
    pub before: Option<Arc<Frame>>,
    pub moves: bool,
    /// The furthest step that the reader has reached.
    pub seen: Step,
}

/// One side's figure, as the frame loop needs it.
pub trait Screen {
    /// The motion of the current [`Shot`], once the figure has a size.
    fn motion(&self) -> Option<Arc<Motion>>;

    /// Poses the shapes that move, at a time of that motion.
    fn pose(&self, time: f32);
}

/// How to reach a step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Approach {
    /// The step is shown at rest.
    Jump,
    /// The movement into the step is played, with or without the gap before it.
    Forward { crosses_gap: bool },
    /// The movement into the next step is played in reverse.
    Backward,
    /// The movement into the step is held at this fraction.
    Held(f32),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Direction {
    #[default]
    Resting,
    Forward,
    Backward,
    Held,
}

/// What the player keeps between animation frames. Nothing reacts to it.
#[derive(Default)]
pub(super) struct State {
    pub frames: FrameCache,
    /// The step that the reader has asked for, which the screen may not have reached yet.
    pub target: Step,
    /// How to reach the target, while its frames are awaited.
    pub awaited: Option<Approach>,
    pub is_fetching: bool,
    pub seen: Step,
    pub direction: Direction,
    /// The time in the current motion, in milliseconds at normal speed.
    pub time: f32,
    /// The reader paused inside a gap, where the clock stays until they go on.
    pub is_paused_in_gap: bool,
    /// Playing stops on reaching this step.
    pub pause_at: Option<Step>,
    /// The figure is off screen, or a sheet covers it.
    pub is_suspended: bool,
    /// The real time of the last animation frame, while the next is requested.
    pub last_tick: Option<f64>,
    /// The wait on a step while its sentence is read. Dropping it cancels the wait.
    pub dwell: Option<Timeout>,
    pub screens: Vec<Rc<dyn Screen>>,
}

impl Player {
    pub fn new(engine: StoredValue<Engine, LocalStorage>, notice: RwSignal<Option<Rich>>) -> Self {
        Self {
            story: RwSignal::new(None),
            frame: RwSignal::new(None),
            shot: RwSignal::new(None),
            clock: RwSignal::new(0),
            is_playing: RwSignal::new(false),
            speed: RwSignal::new(100),
            state: StoredValue::new_local(State::default()),
            engine,
            notice,
        }
    }

    pub fn last_step(self) -> Step {
        self.story.with(|story| story.as_ref().map_or(0, |story| story.outline.steps - 1))
    }

    pub fn is_at_end(self) -> bool {
        self.frame.read().as_ref().is_some_and(|frame| frame.step == self.last_step())
    }

    /// The time in the current motion.
    pub fn time(self) -> f32 {
        self.state.read_value().time
    }

    /// The clock, if it has stopped between the step on screen and the next.
    pub fn time_in_gap(self) -> Option<Millis> {
        let at = self.frame.read_untracked().as_ref()?.at;
        Some(self.clock.get_untracked()).filter(|clock| *clock > at)
    }
}

//! The stage: machines with their state, and the sequence diagram that hangs from them. The classes
//! are styled by `style/stage.css`.

mod canvas;
mod chip;
mod columns;
mod head;
mod lane;
mod layout;
mod movement;
mod row;
mod rows;
mod section;
mod setup;
mod unplayed;

pub use setup::Stage;

use halfwheel_view::frame::Frame;
use halfwheel_view::head::State;

use self::canvas::Canvas;
use self::layout::Layout;
use self::rows::Phase;
use crate::motion::{Crossing, Motion};
use crate::scene::Scene;

/// The width of a row's time, in ems.
const TIME_EMS: f32 = 5.6;

impl Stage<'_> {
    pub fn scene(&self, frame: &Frame) -> Scene {
        let layout = Layout::new(*self);
        draw(&layout, frame, &frame.sides[self.side].state, Phase::Done).scene
    }

    /// Empty machines and an empty diagram, which tell nothing of the run that `first` begins.
    pub fn unplayed(&self, first: &Frame) -> Scene {
        let layout = Layout::new(*self);
        draw(&layout, first, &unplayed::state(&first.sides[self.side].state), Phase::Before).scene
    }

    /// A scene with all of a frame's rows and their times, which is as tall as they need.
    pub fn whole(&self, frame: &Frame) -> Scene {
        let layout =
            Layout::indented(*self, TIME_EMS * self.em()).unbounded(&frame.sides[self.side].rows);
        draw(&layout, frame, &frame.sides[self.side].state, Phase::Whole).scene
    }

    /// The motion into a step from the one before it, across any gap between them. The first step
    /// has none before it, and starts from an empty diagram.
    pub fn movement(&self, before: Option<&Frame>, frame: &Frame) -> Motion {
        let layout = Layout::new(*self);
        let side = &frame.sides[self.side];
        let mut from = match before {
            Some(before) => draw(&layout, before, &before.sides[self.side].state, Phase::Done),
            None => draw(&layout, frame, &movement::first_state(frame, side), Phase::Before),
        };
        let mut crossed = None;
        if let Some((gap, waiting)) = frame.gap.clone().zip(side.waiting.as_ref()) {
            let mut waited = draw(&layout, frame, waiting, Phase::Waiting);
            movement::prepare_gap(&mut from, &mut waited);
            let crossing = Crossing::new(gap, movement::longest_turn(frame));
            crossed = Some(crossing.motion(&from.scene, waited.scene.clone(), self.words));
            from = waited;
        }
        let to = draw(&layout, frame, &side.state, Phase::Done);
        let row = side.row().filter(|row| row.step == frame.step);
        let step = movement::step(&layout, row, from, to);
        match crossed {
            Some(crossed) => crossed.then(step),
            None => step,
        }
    }
}

fn draw<'a>(layout: &'a Layout<'a>, frame: &Frame, state: &State, phase: Phase) -> Canvas<'a> {
    let mut canvas = Canvas::new(layout, state.at);
    for place in &layout.heads {
        let head = &state.machines[place.machine as usize];
        canvas.now = head.as_of.unwrap_or(state.at);
        head::draw(&mut canvas, place, head);
    }
    rows::draw(&mut canvas, frame, phase);
    canvas
}

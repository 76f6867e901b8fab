//! Where the reader is in a story, and the state of the world there.

use std::rc::Rc;

use halfwheel_sim::view::Moment;

use super::Session;
use crate::story::pace::Crossing;
use crate::timer::timer_in;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cursor {
    pub step: usize,
    /// The furthest step reached. Rows that have been seen stay, faded, after a step back.
    pub furthest: usize,
    /// Time is running towards the next beat.
    pub is_crossing: bool,
    /// The beat was reached by going forward, so its arrow travels.
    pub is_moving: bool,
    /// The reader chose the beat, and is offered ways to break it.
    pub is_selected: bool,
}

#[derive(Clone)]
pub struct Position {
    pub cursor: Cursor,
    pub moment: Rc<Moment>,
    /// The state a beat earlier, if the reader has just come from there.
    pub before: Option<Rc<Moment>>,
}

impl Position {
    /// Makes the position at a step, or at the last step if the story is shorter.
    pub fn new(session: &Session, step: usize) -> Self {
        let step = step.min(session.story.last_step());
        let cursor = Cursor { step, furthest: step, ..Cursor::default() };
        Self { cursor, moment: session.story.moment(&session.run, step).into(), before: None }
    }

    pub fn go(&self, session: &Session, step: usize) -> Self {
        let Self { cursor, moment, .. } = Self::new(session, step);
        let is_moving = cursor.step == self.cursor.step + 1;
        let furthest = self.cursor.furthest.max(cursor.step);
        Self {
            cursor: Cursor { furthest, is_moving, ..cursor },
            moment,
            before: is_moving.then(|| self.moment.clone()),
        }
    }

    /// The gap before the next beat, if there is one.
    pub fn crossing(&self, session: &Session) -> Option<Crossing> {
        let (from, to) = session.story.gap_before(self.cursor.step + 1)?;
        let wheel = timer_in(&self.moment)
            .map(|(_, view)| view)
            .filter(|view| view.geometry.has_rounds() && view.turning);
        Some(Crossing::new(
            from,
            to,
            wheel.map(|view| view.geometry.tick * u64::from(view.buckets)),
        ))
    }

    /// Moves into the gap before the next beat, by when the events folded into this beat have
    /// happened.
    pub fn enter_gap(&self, session: &Session) -> Self {
        let cursor =
            Cursor { is_crossing: true, is_moving: false, is_selected: false, ..self.cursor };
        Self {
            cursor,
            moment: session.story.moment_after(&session.run, cursor.step).into(),
            before: None,
        }
    }
}

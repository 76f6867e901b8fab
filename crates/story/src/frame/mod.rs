//! The frames of a session: for each step its sentence, its rows and the state of the machines.

pub mod offers;
pub mod row;
pub mod verdict;

use std::ops::Range;
use std::rc::Rc;

use halfwheel_text::Words;
use halfwheel_view::Step;
use halfwheel_view::document::Origin;
use halfwheel_view::edit::Offer;
use halfwheel_view::frame::{Frame, ROWS_AROUND, SideFrame};
use halfwheel_view::outline::Machine;

use crate::story::Beat;
use crate::{Session, machines, starts, wording};

/// A session in one language. Describing its machines takes replays, so keep it with the session.
pub struct Presenter {
    pub session: Rc<Session>,
    /// The text of the language, in the scenario's own words.
    pub words: Words,
    /// The machines of each side.
    pub machines: Vec<Vec<Machine>>,
    /// The step at which the opening story stops, and offers to drop the commit.
    pub invitation: Option<Step>,
}

impl Presenter {
    pub fn new(session: impl Into<Rc<Session>>, words: &Words) -> Self {
        let session = session.into();
        let words = wording::of(session.run().scenario(), words);
        let sides = session.sides.iter();
        let machines =
            sides.map(|side| machines::describe(&side.narrator(&words), &side.story)).collect();
        Self { invitation: invitation(&session), session, words, machines }
    }

    /// The frames of these steps, without any that are past the end.
    pub fn frames(&self, steps: Range<Step>) -> Vec<Frame> {
        let end = steps.end.min(self.session.last_step() + 1);
        (steps.start..end).map(|step| self.frame(step)).collect()
    }

    pub fn frame(&self, step: Step) -> Frame {
        let session = &self.session;
        Frame {
            step,
            at: session.now(step),
            gap: session.timeline.gap_before(step),
            sides: (0..session.sides.len()).map(|side| self.side_frame(side, step)).collect(),
        }
    }

    fn side_frame(&self, index: usize, step: Step) -> SideFrame {
        let session = &self.session;
        let side = &session.sides[index];
        let narrator = side.narrator(&self.words);
        let beats = &side.story.beats;
        let shown = session.timeline.beats_shown(index, step);
        let latest = shown.checked_sub(1);
        let first = shown.saturating_sub(ROWS_AROUND + 1);
        let row = |beat| {
            row::row(&narrator, &side.story, beat, session.timeline.step_of_beat(index, beat))
        };
        let state = |moment: &_| {
            let mut state = machines::state(&narrator, moment, &self.machines[index]);
            machines::strike_out_rollbacks(&mut state, &side.run, &beats[first..shown]);
            state
        };
        // The earlier moment is asked for first, so that the replay goes on from it.
        let waiting = session.moment_before(index, step).as_ref().map(state);
        let moment = session.moment(index, step);
        SideFrame {
            rows: (first..beats.len().min(shown + ROWS_AROUND)).map(row).collect(),
            current: latest.map(|latest| (latest - first) as u32),
            sentence: latest
                .map(|latest| side.story.sentence(&narrator, latest))
                .unwrap_or_default(),
            state: state(&moment),
            waiting,
            verdict: verdict::verdict(&narrator, &moment, shown == beats.len()),
            offers: latest.map_or_else(Vec::new, |latest| self.offers(index, step, &beats[latest])),
        }
    }

    fn offers(&self, side: usize, step: Step, beat: &Beat) -> Vec<Offer> {
        let narrator = self.session.sides[side].narrator(&self.words);
        let mut offers = offers::of_beat(&narrator, side as u32, beat);
        // The first of a message's offers is to drop it.
        if let Some(drop) = offers.first_mut().filter(|_| self.invitation == Some(step)) {
            drop.label = self.words.get("control.drop-commit");
        }
        offers
    }
}

fn invitation(session: &Session) -> Option<Step> {
    let Origin::Start(id) = &session.document.origin else { return None };
    if !starts::INVITING.contains(&id.as_str()) {
        return None;
    }
    let is_commit = |beat: &Beat| {
        beat.event(session.run()).is_some_and(|event| event.key == Some("end.commit"))
    };
    let beat = session.story().beats.iter().rposition(is_commit)?;
    Some(session.timeline.step_of_beat(0, beat))
}

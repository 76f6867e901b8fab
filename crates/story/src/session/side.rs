//! One variant's run, as it is narrated.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use halfwheel_shop::{Replay, Run};
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::{Event, EventDetail, EventId, Fate, NodeStatus};
use halfwheel_sim::view::Moment;
use halfwheel_text::Words;

use crate::backlog::Backlog;
use crate::story::{Beat, Focus, MIN_GAP, Narrator, Story};

/// How many beats back a message that is still on its way is looked for.
const MAX_IN_FLIGHT: usize = 4;

pub struct Side {
    pub variant: usize,
    /// The run is shared with the next session if only the focus changes.
    pub run: Rc<Run>,
    pub focus: Focus,
    pub story: Story,
    /// The event at which each fault first takes effect.
    fault_events: Vec<Option<EventId>>,
    backlog: OnceCell<Backlog>,
    replay: RefCell<Replay>,
}

impl Side {
    pub(super) fn new(variant: usize, run: Rc<Run>, focus: Focus) -> Self {
        let mut fault_events = vec![None; run.scenario().entries(&FAULTS).len()];
        for (event, id) in run.events.iter().zip(0..) {
            if let EventDetail::Fault { index } = event.what {
                fault_events[index as usize].get_or_insert(id);
            }
        }
        let story = Story::new(&run, &focus);
        let replay = RefCell::default();
        Self { variant, run, focus, story, fault_events, backlog: OnceCell::new(), replay }
    }

    pub fn narrator<'a>(&'a self, words: &'a Words) -> Narrator<'a> {
        Narrator::new(&self.run, words)
    }

    pub fn backlog(&self) -> &Backlog {
        self.backlog.get_or_init(|| Backlog::of(&self.run, &self.story))
    }

    /// The event at which a fault first takes effect.
    pub fn fault_event(&self, fault: usize) -> Option<EventId> {
        *self.fault_events.get(fault)?
    }

    /// The state that a beat shows. Asking in the order of time replays each turn only once.
    pub fn moment_of(&self, beat: usize) -> Moment {
        let mut moment = self.story.moment_in(&mut self.replay.borrow_mut(), &self.run, beat);
        self.show_arrivals(&mut moment, beat);
        self.hold_back_outages(&mut moment, beat);
        moment
    }

    /// An arrow is drawn whole, so its receiver is shown with what the message did, even if the
    /// story tells of other nodes while that is still on its way.
    fn show_arrivals(&self, moment: &mut Moment, beat: usize) {
        let beats = &self.story.beats;
        let now = beats[beat];
        for sent in &beats[beat.saturating_sub(MAX_IN_FLIGHT)..=beat] {
            let Some(event) = self.message_of(sent) else { continue };
            let EventDetail::Message { to, fate: Fate::Arrived { at, turn }, .. } = event.what
            else {
                continue;
            };
            if turn <= now.turn || at >= event.at + MIN_GAP {
                continue;
            }
            let later = beats[beat + 1..].iter().filter_map(|later| later.event(&self.run));
            let mut earlier = later.take_while(|later| later.turn < turn);
            let is_untold =
                earlier.any(|other| other.node == to || Narrator::target(other) == Some(to));
            if let Some(place) = self.run.cast().position(to).filter(|_| !is_untold) {
                // The replay itself stays behind, since the next beat may come before the arrival.
                let mut ahead = self.replay.borrow().clone();
                let mut arrived = self.run.moment_in(&mut ahead, turn, at);
                moment.nodes[place] = arrived.nodes.swap_remove(place);
            }
        }
    }

    /// A beat's event. For a note on a store's lifeline that is told as the request sets out, it is
    /// that request.
    fn message_of(&self, beat: &Beat) -> Option<&Event> {
        let event = beat.event(&self.run)?;
        let is_its_request = |next: &&Event| {
            matches!(event.what, EventDetail::Note { toward: None })
                && next.turn == event.turn
                && !next.is_told()
                && Narrator::target(next) == Some(event.node)
        };
        self.run.events.get(beat.event as usize + 1).filter(is_its_request).or(Some(event))
    }

    /// A node may fall in the very turn of a beat, and the story tells of that in a later one. Until
    /// then the node is shown as it was before the turn, with all that it is about to lose.
    fn hold_back_outages(&self, moment: &mut Moment, beat: usize) {
        let turn = self.story.beats[beat].turn;
        let later = self.story.beats[beat + 1..].iter().take_while(|later| later.turn <= turn);
        let faults = later.filter_map(|later| later.event(&self.run));
        let faults = faults.filter(|event| matches!(event.what, EventDetail::Fault { .. }));
        for fault in faults {
            let Some(place) = self.run.cast().position(fault.node) else { continue };
            if moment.nodes[place].status != NodeStatus::Up {
                let mut before = self.run.moment(fault.turn.saturating_sub(1), moment.at);
                moment.nodes[place] = before.nodes.swap_remove(place);
            }
        }
    }

    /// The state at an instant, short of what the beat `next` does.
    pub(super) fn moment_before(&self, next: usize, at: Millis) -> Moment {
        let beats = &self.story.beats;
        let shown = next.checked_sub(1).map_or(0, |latest| beats[latest].turn);
        let unshown = match beats[next].event(&self.run) {
            Some(event) => event.turn.min(beats[next].turn).saturating_sub(1),
            None => beats[next].turn,
        };
        self.run.moment_in(&mut self.replay.borrow_mut(), shown.max(unshown), at)
    }
}

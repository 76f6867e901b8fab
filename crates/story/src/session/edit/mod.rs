//! What each press does to the scenario. An edit yields the new text, or the reason why there can
//! be none.

mod entries;
mod faults;
mod figure;
mod orders;
mod settings;

use halfwheel_shop::language;
use halfwheel_shop::language::Problem;
use halfwheel_shop::settings::shop::{ORDER_ID, ORDERS};
use halfwheel_shop::settings::{action, part};
use halfwheel_sim::cast::Roster;
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::scenario::{Entry, List, Scenario, Value};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::{Event, EventDetail, EventId};
use halfwheel_spring::built_in;
use halfwheel_view::Step;

use super::Session;
use crate::patch::patch;

/// An order or an action that a press adds happens on the next multiple of this interval, so that
/// it changes nothing that has been seen.
const GRAIN: Millis = 100;

/// Where the reader should be once an edit has been made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SeekTarget {
    Start,
    Step(Step),
    At(Millis),
    /// The step that shows this event of the first side, or that it is folded into.
    Event(EventId),
    /// The step at which the last fault takes effect, or if it never does this instant.
    NewFault(Millis),
    /// The step before the reader's own code first runs, or before a fault that comes sooner.
    OwnCode,
}

pub struct Change {
    pub text: String,
    pub seek_target: SeekTarget,
}

pub type Edited = Result<Change, Problem>;

/// The first round instant at which something can be added without changing the past.
pub fn next_instant(now: Millis) -> Millis {
    (now / GRAIN + 1) * GRAIN
}

/// The first round instant that is not in the past.
pub fn this_instant(now: Millis) -> Millis {
    now.next_multiple_of(GRAIN)
}

pub(crate) fn duration(millis: Millis) -> Value {
    Value::Duration(millis as i64)
}

impl Session {
    /// The step that an edit has asked for, in the session of its new text.
    pub fn seek_step(&self, seek_target: SeekTarget) -> Step {
        match seek_target {
            SeekTarget::Start => 0,
            SeekTarget::Step(step) => step.min(self.last_step()),
            SeekTarget::Event(event) => self.step_of(0, event),
            SeekTarget::OwnCode => self.step_before_own_code().unwrap_or(0),
            SeekTarget::At(at) => self.timeline.step_at(at),
            SeekTarget::NewFault(at) => {
                self.step_of_last_fault().unwrap_or_else(|| self.timeline.step_at(at))
            }
        }
    }

    fn step_before_own_code(&self) -> Option<Step> {
        let events = &self.run().events;
        let is_own = |line| line > 0 && !built_in::has_line(line);
        let own =
            events.iter().position(|event| event.code.is_some_and(|code| is_own(code.line)))?;
        let is_fault = |event: &Event| matches!(event.what, EventDetail::Fault { .. });
        let first = events.iter().take(own).position(is_fault).unwrap_or(own);
        Some(self.step_of(0, first as EventId).saturating_sub(1))
    }

    fn step_of_last_fault(&self) -> Option<Step> {
        let last = self.written.entries(&FAULTS).len().checked_sub(1)?;
        let sides = self.sides.iter().enumerate();
        sides.filter_map(|(index, side)| Some(self.step_of(index, side.fault_event(last)?))).min()
    }

    /// The text of another scenario, with this one's comments and layout.
    pub fn rewrite(&self, scenario: &Scenario, seek_target: SeekTarget) -> Edited {
        // A refusal is about the variant on screen, if it can be.
        part::check(&scenario.with_variant(self.sides[0].variant))?;
        let plain = language::write(scenario);
        let intended =
            language::read(&plain).map_err(|problem| Problem { place: None, ..problem })?;
        let text = patch(&self.document.text, &self.written, &intended)
            .filter(|text| language::read(text).is_ok_and(|read| read == intended))
            .ok_or_else(|| Problem::new("problem.not-rewritten"))?;
        Ok(Change { text, seek_target })
    }

    pub fn add(&self, list: &'static List, entry: Entry, seek_target: SeekTarget) -> Edited {
        let mut scenario = self.explicit(list);
        scenario.entries_mut(list).push(entry);
        self.rewrite(&scenario, seek_target)
    }

    pub fn remove(&self, list: &'static List, index: usize, now: Millis) -> Edited {
        let mut scenario = self.explicit(list);
        if index < scenario.entries(list).len() {
            scenario.entries_mut(list).remove(index);
        }
        self.rewrite(&scenario, SeekTarget::At(now))
    }

    /// The scenario, with the order that a shop has by default written out if `list` is about to
    /// change.
    pub fn explicit(&self, list: &List) -> Scenario {
        let mut scenario = self.written.clone();
        if list.name == ORDERS.name && scenario.entries(list).is_empty() {
            let order = Entry::default().with(&ORDER_ID, Value::Text(Roster::letters(0)));
            scenario.entries_mut(&ORDERS).push(order);
        }
        scenario
    }

    /// Takes an action that a panel offers.
    pub fn operate(&self, offer: Entry, now: Millis) -> Edited {
        let at = next_instant(now);
        self.add(&action::ACTIONS, offer.with(&action::AT, duration(at)), SeekTarget::At(at))
    }
}

//! What a search tries.

use super::InputKind;
use crate::kernel::FaultEffect;
use crate::scenario::fault::FaultKind;
use crate::time::Millis;

/// The most faults that a search may add to one run. A search with more would never finish, on any
/// scenario that has a place for them.
pub const MAX_FAULTS: u32 = 8;

/// What a search tries. A verdict of "holds" is true only within these bounds.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    /// The most faults that the search adds to one run.
    pub faults: u32,
    /// The kinds of fault to add, in the order of [`FaultKind::ALL`].
    pub kinds: Vec<FaultKind>,
    /// The lengths at which each fault is tried, shortest first.
    pub durations: Vec<Millis>,
    /// A run with one fault also gets every length up to this that changes the order of events.
    pub any_up_to: Option<Millis>,
    /// The kinds of input that the search may add to the scenario. An input does not count as a
    /// fault.
    pub inputs: Vec<InputKind>,
    /// Faults are added among this many first events of a run, which is what ends the search of an
    /// endless retry.
    pub events: u32,
}

impl Bounds {
    pub fn may_add(&self, input: InputKind) -> bool {
        self.inputs.contains(&input)
    }

    /// Adds a duration, and keeps the list sorted and free of duplicates.
    pub fn add_duration(&mut self, duration: Millis) {
        if let Err(index) = self.durations.binary_search(&duration) {
            self.durations.insert(index, duration);
        }
    }

    /// The longest that an added fault lasts.
    pub fn longest(&self) -> Millis {
        self.durations.last().copied().max(self.any_up_to).unwrap_or(0)
    }

    /// The faults with no length, and then every other kind at each of `durations`, shortest first.
    pub(super) fn effects(&self) -> Vec<FaultEffect> {
        let defaults = || self.kinds.iter().copied().map(FaultEffect::new);
        let is_instant =
            |effect: &FaultEffect| !effect.has_length() || effect.kind == FaultKind::Duplicate;
        let mut effects: Vec<FaultEffect> = defaults().filter(is_instant).collect();
        for &duration in &self.durations {
            for effect in defaults().filter(|effect| effect.has_length()) {
                effects.push(effect.lasting(duration as i64));
                if effect.kind == FaultKind::Clock {
                    effects.push(effect.lasting(-(duration as i64)));
                }
            }
        }
        effects
    }
}

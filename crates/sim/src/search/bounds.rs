//! What a search tries.

use super::InputKind;
use crate::kernel::FaultEffect;
use crate::scenario::fault::FaultKind;
use crate::time::Millis;

/// More would not end in anyone's lifetime, on any scenario that has a place for them.
pub const MAX_FAULTS: u32 = 8;

/// What a search tries. "Holds" means nothing without them.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    /// The most that it adds to one run.
    pub faults: u32,
    /// In the order of [`FaultKind::ALL`].
    pub kinds: Vec<FaultKind>,
    /// Shortest first.
    pub durations: Vec<Millis>,
    /// A run with one fault also gets every length up to this that changes the order of events.
    pub any_up_to: Option<Millis>,
    /// The kinds of input that it may add to the scenario. An input does not count as a fault.
    pub inputs: Vec<InputKind>,
    /// Faults are added among this many first events of a run, which is what ends the search of an
    /// endless retry.
    pub events: u32,
}

impl Bounds {
    pub fn may_add(&self, input: InputKind) -> bool {
        self.inputs.contains(&input)
    }

    /// Keeps the durations sorted, each once.
    pub fn add_duration(&mut self, duration: Millis) {
        if let Err(place) = self.durations.binary_search(&duration) {
            self.durations.insert(place, duration);
        }
    }

    /// The longest that an added fault lasts.
    pub fn longest(&self) -> Millis {
        self.durations.last().copied().max(self.any_up_to).unwrap_or(0)
    }

    /// The faults with no length, and then every other kind at each of `durations`, shortest first.
    pub(super) fn effects(&self) -> Vec<FaultEffect> {
        let usual = || self.kinds.iter().copied().map(FaultEffect::new);
        let is_instant =
            |effect: &FaultEffect| !effect.has_length() || effect.kind == FaultKind::Duplicate;
        let mut effects: Vec<FaultEffect> = usual().filter(is_instant).collect();
        for &duration in &self.durations {
            for effect in usual().filter(|effect| effect.has_length()) {
                effects.push(effect.lasting(duration as i64));
                if effect.kind == FaultKind::Clock {
                    effects.push(effect.lasting(-(duration as i64)));
                }
            }
        }
        effects
    }
}

//! A scenario as one search runs it: as it was given, or with a payment or an order added.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::Scenario;
use crate::collections::Map;
use crate::kernel::{KeyWriter, World};
use crate::shop::inputs::{AddedInput, InputKind, Variation};
use crate::time::Millis;

/// How many instants of a second order are combined with a fault.
const ORDER_INSTANTS: usize = 4;

pub(super) struct Workload {
    /// At time 0.
    pub root: World,
    pub inputs: Vec<AddedInput>,
    /// A world's key leaves out the inputs still to come, so the memo needs this to keep workloads apart.
    pub salt: u64,
}

/// How thoroughly faults are added to a workload.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Depth {
    /// One fault, at the listed lengths.
    ListedLengths,
    /// One fault, at every instant and length.
    OneFault,
    /// The same, and the rounds with more faults.
    AllRounds,
}

impl Workload {
    pub fn new(scenario: &Scenario, inputs: Vec<AddedInput>) -> Arc<Self> {
        let mut key = KeyWriter::default();
        if !inputs.is_empty() {
            crate::scenario::write(scenario).hash(&mut key);
        }
        Arc::new(Self { root: crate::world(scenario), inputs, salt: key.finish() })
    }

    pub fn varied(variation: &Variation, at: Millis) -> Arc<Self> {
        let (scenario, inputs) = variation.at(at);
        Self::new(&scenario, inputs)
    }
}

/// The instants at which an input is combined with faults, out of those at which it gave a new order of events.
pub(super) fn choose(variation: &Variation, accepted: &Map<Millis, ()>) -> Vec<(Arc<Workload>, Depth)> {
    let instants: Vec<Millis> = accepted.iter().map(|(at, ())| *at).collect();
    let (Some(&first), Some(&last)) = (instants.first(), instants.last()) else { return Vec::new() };
    let mut chosen = match variation.kind {
        // The earliest payment can meet an undo, and the latest is still accepted if a fault holds up the order.
        InputKind::Payment if variation.has_timeout() => vec![(last, Depth::AllRounds), (first, Depth::ListedLengths)],
        InputKind::Payment => vec![(first, Depth::AllRounds)],
        InputKind::Order => {
            let spread = (0..ORDER_INSTANTS).map(|index| instants[index * instants.len() / ORDER_INSTANTS]);
            spread.map(|at| (at, Depth::ListedLengths)).collect()
        }
    };
    chosen.dedup_by_key(|(at, _)| *at);
    chosen.into_iter().map(|(at, depth)| (Workload::varied(variation, at), depth)).collect()
}

//! A scenario as one search runs it: as it was given, or with an input added.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{AddedInput, Depth, Variation};
use crate::collections::Map;
use crate::kernel::World;
use crate::key::KeyWriter;
use crate::time::Millis;

pub(super) struct Workload {
    /// The world at time 0.
    pub root: World,
    pub inputs: Vec<AddedInput>,
    /// A world's key leaves out the inputs still to come, so the memo needs this to keep workloads
    /// apart.
    pub salt: u64,
}

impl Workload {
    pub fn new(root: World, inputs: Vec<AddedInput>) -> Arc<Self> {
        let mut key = KeyWriter::default();
        if !inputs.is_empty() {
            format!("{:?}", root.scenario()).hash(&mut key);
        }
        Arc::new(Self { root, inputs, salt: key.finish() })
    }

    pub fn varied(variation: &dyn Variation, at: Millis) -> Arc<Self> {
        let (root, inputs) = variation.world_with_input_at(at);
        Self::new(root, inputs)
    }
}

/// The workloads in which an input is combined with faults.
pub(super) fn choose(
    variation: &dyn Variation,
    accepted: &Map<Millis, ()>,
) -> Vec<(Arc<Workload>, Depth)> {
    if accepted.is_empty() {
        return Vec::new();
    }
    let instants: Vec<Millis> = accepted.iter().map(|(at, ())| *at).collect();
    let mut chosen = variation.choose_instants(&instants);
    chosen.dedup_by_key(|(at, _)| *at);
    chosen.into_iter().map(|(at, depth)| (Workload::varied(variation, at), depth)).collect()
}

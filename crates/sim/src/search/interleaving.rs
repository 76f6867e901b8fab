//! The order in which each node takes its turns in one run. Turns of different nodes commute, so
//! two runs with the same order at every node differ only in their times.

use std::hash::{Hash, Hasher};

use crate::cast::{EntityId, NodeId};
use crate::collections::Map;
use crate::kernel::TurnLabel;
use crate::key::KeyWriter;

/// A turn that has come this often is a retry, and its later rounds are left out. Otherwise each
/// length of an outage would be an interleaving of its own, by its number of retries.
const MAX_OCCURRENCES: u64 = 3;
/// In a larger scenario, only the turns of this many first entities are kept, and those of the
/// entity being varied.
const MAX_ENTITIES: u32 = 5;

#[derive(Clone, Copy)]
struct Turn {
    /// An id that is the same in every run that has this turn.
    id: u64,
    at: i64,
    /// The position of the node's turn before it.
    previous: Option<u32>,
}

#[derive(Clone, Default)]
pub(super) struct Interleaving {
    turns: Vec<Turn>,
    occurrences: Map<u64, u64>,
    latest: Map<NodeId, u32>,
    signature: u64,
    varied: Option<EntityId>,
}

impl Interleaving {
    pub fn varying(entity: EntityId) -> Self {
        Self { varied: Some(entity), ..Self::default() }
    }

    pub fn add(&mut self, label: &TurnLabel) {
        let is_left_out =
            |entity: EntityId| entity.0 >= MAX_ENTITIES && Some(entity) != self.varied;
        if label.is_background || label.entity.is_some_and(is_left_out) {
            return;
        }
        let occurrence = self.occurrences.get_or_default(label.digest);
        *occurrence += 1;
        if *occurrence > MAX_OCCURRENCES {
            return;
        }
        let id = label.digest.wrapping_add(*occurrence);
        self.push(label.node, id, label.at as i64);
        // The end of a partition races with the sends and arrivals at both of its ends.
        if let Some(far_side) = label.peer.filter(|_| label.is_external) {
            self.push(far_side, !id, label.at as i64);
        }
    }

    fn push(&mut self, node: NodeId, id: u64, at: i64) {
        let previous = self.latest.insert(node, self.turns.len() as u32);
        let mut pair = KeyWriter::default();
        (previous.map(|position| self.turns[position as usize].id), id).hash(&mut pair);
        // The signature is a sum, so that the order between nodes does not count.
        self.signature = self.signature.wrapping_add(pair.finish());
        self.turns.push(Turn { id, at, previous });
    }

    /// A hash that is equal for equal interleavings.
    pub fn signature(&self) -> u64 {
        self.signature
    }

    /// By how much a parameter must change for two successive turns of a node to fall on one
    /// instant. `nearby` is the run with the parameter `step` (1 or -1) higher, which shows the
    /// turns that move with it.
    pub fn ties(&self, nearby: &Self, step: i64) -> Vec<i64> {
        let mut times_nearby = Map::default();
        for turn in &nearby.turns {
            times_nearby.insert(turn.id, turn.at);
        }
        // A turn that jumps has moved to another tick of a periodic job, and stands still in
        // between.
        let slope = |turn: &Turn| match times_nearby.get(&turn.id).map(|at| at - turn.at) {
            Some(moved @ (-1 | 1)) => moved * step,
            _ => 0,
        };
        let slopes: Vec<i64> = self.turns.iter().map(slope).collect();
        let mut ties = Vec::new();
        for (turn, slope) in self.turns.iter().zip(&slopes) {
            let Some(previous) = turn.previous.map(|position| position as usize) else { continue };
            let closing_speed = slopes[previous] - slope;
            if closing_speed != 0 {
                ties.push((turn.at - self.turns[previous].at) / closing_speed);
            }
        }
        ties
    }
}

//! Chooses the values of one parameter, such as a fault's length, that give different orders of
//! events.
//!
//! Each run with a new [`Interleaving`] is compared with the run 1 ms away, to see which turns move
//! with the parameter. That gives the values at which a moving turn meets a fixed one, such as a
//! scan, a timeout or a lease, and each is tried with its two neighbours. A threshold inside a node
//! is no turn, so it is found by bisection: the sampler stops only when every interleaving that it
//! has seen leads to the next by steps of 1 ms.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::interleaving::Interleaving;
use crate::collections::Map;

/// The interleavings seen so far, as disjoint sets: two are in one set if steps of 1 ms lead from
/// one to the other. Samplers of similar faults share it, so that each interleaving is followed up
/// once.
#[derive(Default)]
pub(super) struct KnownInterleavings {
    parents: Map<u64, u64>,
}

impl KnownInterleavings {
    /// Adds a signature, and returns whether it is new.
    fn add(&mut self, signature: u64) -> bool {
        let is_new = !self.parents.contains(&signature);
        if is_new {
            self.parents.insert(signature, signature);
        }
        is_new
    }

    fn root(&self, mut signature: u64) -> u64 {
        while let Some(&parent) =
            self.parents.get(&signature).filter(|parent| **parent != signature)
        {
            signature = parent;
        }
        signature
    }

    fn join(&mut self, one: u64, other: u64) {
        let roots = [self.root(one), self.root(other)];
        let root = roots[0].min(roots[1]);
        for signature in [one, other, roots[0], roots[1]] {
            self.parents.insert(signature, root);
        }
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    value: i64,
    /// The side, 1 or -1, on which the next value probably has the same interleaving.
    side: i64,
}

pub(super) struct Sampler {
    /// The range to explore. Without one, only the first values are tried.
    range: Option<RangeInclusive<i64>>,
    queue: VecDeque<Candidate>,
    current: Candidate,
    /// The signature at each value tried.
    tried: Map<i64, u64>,
    /// A run with a new interleaving, which waits to be compared with the current one.
    unmeasured: Option<(i64, Interleaving)>,
}

impl Sampler {
    pub fn new(first_values: &[i64], range: Option<RangeInclusive<i64>>) -> Self {
        let ends = range.iter().flat_map(|range| [*range.end(), *range.start()]);
        let queue = first_values
            .iter()
            .copied()
            .chain(ends)
            .map(|value| Candidate { value, side: 1 })
            .collect();
        Self {
            range,
            queue,
            current: Candidate { value: 0, side: 1 },
            tried: Map::default(),
            unmeasured: None,
        }
    }

    /// The value to run next. Give its run to [`Self::record`] before asking again.
    pub fn next(&mut self, known: &KnownInterleavings) -> Option<i64> {
        if self.unmeasured.is_none() {
            let tried = &self.tried;
            let untried = std::iter::from_fn(|| self.queue.pop_front())
                .find(|next| !tried.contains(&next.value));
            self.current = untried.or_else(|| self.midpoint(known))?;
        }
        Some(self.current.value)
    }

    fn midpoint(&self, known: &KnownInterleavings) -> Option<Candidate> {
        let range = self.range.as_ref()?;
        let inside = || self.tried.iter().filter(|(value, _)| range.contains(value));
        let ((low, _), (high, _)) =
            inside().zip(inside().skip(1)).find(|((low, one), (high, other))| {
                high - low > 1 && known.root(*one) != known.root(*other)
            })?;
        Some(Candidate { value: low + (high - low) / 2, side: 1 })
    }

    /// Records the run of the current value. `outcome` tells apart runs whose turns agree, such as
    /// one whose input is accepted and one where it comes too late. Returns whether the
    /// interleaving is new.
    pub fn record(
        &mut self,
        run: Interleaving,
        outcome: u64,
        known: &mut KnownInterleavings,
    ) -> bool {
        let Candidate { value, side } = self.current;
        let signature = run.signature().wrapping_add(outcome);
        self.tried.insert(value, signature);
        let Some(range) = self.range.clone().filter(|range| range.contains(&value)) else {
            return false;
        };
        let is_new = known.add(signature);
        for neighbour in [value - 1, value + 1] {
            if let Some(other) = self.tried.get(&neighbour).filter(|_| range.contains(&neighbour)) {
                known.join(signature, *other);
            }
        }
        if let Some((earlier_value, earlier)) = self.unmeasured.take() {
            self.propose(earlier_value, earlier.ties(&run, value - earlier_value), &range);
            if is_new {
                self.propose(value, run.ties(&earlier, earlier_value - value), &range);
            }
        } else if is_new && range.start() < range.end() {
            let side = if range.contains(&(value + side)) { side } else { -side };
            self.current = Candidate { value: value + side, side };
            self.unmeasured = Some((value, run));
        }
        is_new
    }

    fn propose(&mut self, from: i64, ties: Vec<i64>, range: &RangeInclusive<i64>) {
        for tie in ties.into_iter().map(|change| from + change) {
            let onward = if tie < from { -1 } else { 1 };
            let around = [(tie + onward, onward), (tie - onward, -onward), (tie, onward)];
            let candidates = around.into_iter().map(|(value, side)| Candidate { value, side });
            self.queue.extend(candidates.filter(|candidate| range.contains(&candidate.value)));
        }
    }
}

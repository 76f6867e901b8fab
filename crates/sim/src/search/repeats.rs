//! Recognises a retry loop with no back-off, which can go round thousands of times during one
//! outage. Faults are added in its first rounds only, since each later round is like them.

use crate::collections::Map;
use crate::kernel::World;
use crate::time::Millis;

/// A wait this long ends a burst of turns. Runs fall into step at such waits, which are timers and
/// scans.
pub(super) const BURST_GAP: Millis = 100;

pub(super) struct RepeatFilter {
    /// How many rounds of a loop are open to faults.
    rounds: u32,
    /// How often each turn has come in this burst, by its label.
    counts: Map<u64, u32>,
}

impl RepeatFilter {
    /// A filter that allows more rounds than any product's default limit on retries, so that the
    /// last retry is tried too.
    pub fn for_first_fault() -> Self {
        Self { rounds: 32, counts: Map::default() }
    }

    pub fn for_later_fault() -> Self {
        Self { rounds: 3, counts: Map::default() }
    }

    /// Counts the world's next turn, and says whether it is in a later round of a loop.
    pub fn count_turn(&mut self, world: &World) -> bool {
        let Some(turn) = world.next_turn_label() else { return false };
        if turn.is_external || turn.at - world.now() >= BURST_GAP {
            self.counts.clear();
        }
        let count = self.counts.get_or_default(turn.digest);
        *count += 1;
        *count > self.rounds
    }
}

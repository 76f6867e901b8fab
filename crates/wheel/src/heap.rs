//! A binary heap of tasks, as in the JDK's `ScheduledThreadPoolExecutor`.

use crate::ledger::Ledger;
use crate::min_heap::MinHeap;
use crate::{Millis, OnPlace, Operations, Place, Timeout, Timer};

/// It has no tick, so it fires exactly on time, and equal deadlines fire in order of adding.
/// A cancelled task stays in the heap until it is due, since `removeOnCancel` is off by default.
#[derive(Clone, Debug, Default, Hash)]
pub struct HeapTimer {
    heap: MinHeap<Timeout>,
    ledger: Ledger,
}

impl Timer for HeapTimer {
    fn add(&mut self, now: Millis, delay: i64, task: u32, _: OnPlace) -> Timeout {
        let timeout = self.ledger.issue(task, now as i64 + delay, now + delay.max(0) as Millis);
        self.heap.push(timeout);
        timeout
    }

    fn cancel(&mut self, timeout: Timeout) -> bool {
        self.ledger.close(timeout)
    }

    fn next_due(&self) -> Option<Millis> {
        self.heap.peek().map(|first| first.due)
    }

    fn poll(&mut self, now: Millis, _: OnPlace) -> Option<Timeout> {
        loop {
            let timeout = self.heap.pop_if(|first| first.due <= now)?;
            if self.ledger.close(timeout) {
                return Some(timeout);
            }
        }
    }

    fn waiting(&self) -> usize {
        self.ledger.open()
    }

    fn inspect(&self, _: Millis, visit: &mut dyn FnMut(Timeout, Place)) {
        for (&timeout, index) in self.heap.items().iter().zip(0..) {
            visit(timeout, Place::Heap { index, cancelled: !self.ledger.is_open(timeout) });
        }
    }

    fn operations(&self) -> Operations {
        let touches = self.ledger.issued() + self.ledger.closed();
        Operations { touches, comparisons: self.heap.comparisons(), ticks: 0 }
    }
}

//! A binary heap of tasks, as in the JDK's `ScheduledThreadPoolExecutor`.

use crate::live_timeouts::LiveTimeouts;
use crate::min_heap::MinHeap;
use crate::{Millis, OnPlace, Operations, Place, Timeout, Timer};

/// The heap has no tick, so it fires exactly on time, and equal deadlines fire in order of adding.
/// A cancelled task stays in the heap until it is due, since `removeOnCancel` is off by default.
#[derive(Clone, Debug, Default, Hash)]
pub struct HeapTimer {
    heap: MinHeap<Timeout>,
    live_timeouts: LiveTimeouts,
}

impl Timer for HeapTimer {
    fn add(&mut self, now: Millis, delay: i64, task: u32, _: OnPlace) -> Timeout {
        let timeout =
            self.live_timeouts.issue(task, now as i64 + delay, now + delay.max(0) as Millis);
        self.heap.push(timeout);
        timeout
    }

    fn cancel(&mut self, timeout: Timeout) -> bool {
        self.live_timeouts.close(timeout)
    }

    fn next_due(&self) -> Option<Millis> {
        self.heap.peek().map(|first| first.due)
    }

    fn poll(&mut self, now: Millis, _: OnPlace) -> Option<Timeout> {
        loop {
            let timeout = self.heap.pop_if(|first| first.due <= now)?;
            if self.live_timeouts.close(timeout) {
                return Some(timeout);
            }
        }
    }

    fn waiting(&self) -> usize {
        self.live_timeouts.open()
    }

    fn inspect(&self, _: Millis, visit: &mut dyn FnMut(Timeout, Place)) {
        for (&timeout, index) in self.heap.items().iter().zip(0..) {
            visit(timeout, Place::Heap { index, cancelled: !self.live_timeouts.is_open(timeout) });
        }
    }

    fn operations(&self) -> Operations {
        let touches = self.live_timeouts.issued() + self.live_timeouts.closed();
        Operations { touches, comparisons: self.heap.comparisons(), ticks: 0 }
    }
}

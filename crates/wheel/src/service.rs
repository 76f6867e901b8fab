//! A timer together with the thread that runs its tasks.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};

use crate::{
    HeapTimer, KafkaWheel, Millis, NettyWheel, OnPlace, Operations, Place, TextbookWheel, Timeout,
    Timer,
};

/// Any of the four timers, chosen at run time. Unlike a `Box<dyn Timer>` it can be cloned and
/// hashed.
#[derive(Clone, Debug, Hash)]
pub enum Structure {
    Textbook(TextbookWheel),
    Netty(NettyWheel),
    Kafka(KafkaWheel),
    Heap(HeapTimer),
}

impl Deref for Structure {
    type Target = dyn Timer;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Textbook(timer) => timer,
            Self::Netty(timer) => timer,
            Self::Kafka(timer) => timer,
            Self::Heap(timer) => timer,
        }
    }
}

impl DerefMut for Structure {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Textbook(timer) => timer,
            Self::Netty(timer) => timer,
            Self::Kafka(timer) => timer,
            Self::Heap(timer) => timer,
        }
    }
}

/// Who runs a task that has fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Executor {
    /// The thread that turns the wheel, as in Netty by default. While a task runs, the pointer
    /// stands still.
    Worker,
    /// One other thread, as in Kafka. A slow task holds up other tasks, but not the wheel.
    Separate,
    /// A thread for every task, so nothing waits.
    Pool,
}

/// A [`Timer`] whose tasks take time. After polling a task, say how long it runs with
/// [`Service::occupy`].
#[derive(Clone, Debug, Hash)]
pub struct Service {
    structure: Structure,
    executor: Executor,
    /// When the running task ends. The first poll from then on clears it.
    busy_until: Option<Millis>,
    /// The tasks that have fired, and are waiting for the separate thread.
    handed_over: VecDeque<Timeout>,
}

impl Service {
    pub fn new(structure: Structure, executor: Executor) -> Self {
        Self { structure, executor, busy_until: None, handed_over: VecDeque::new() }
    }

    pub fn structure(&self) -> &Structure {
        &self.structure
    }

    /// Records that the task just polled at `now` runs for `runs_for`.
    pub fn occupy(&mut self, now: Millis, runs_for: Millis) {
        if runs_for > 0 && self.executor != Executor::Pool {
            self.busy_until = Some(now + runs_for);
        }
    }

    /// When the task ends that keeps other tasks waiting.
    pub fn busy_until(&self) -> Option<Millis> {
        self.busy_until
    }

    /// Whether a running task keeps the pointer from moving.
    pub fn is_stalled(&self) -> bool {
        self.executor == Executor::Worker && self.busy_until.is_some()
    }
}

impl Timer for Service {
    fn add(&mut self, now: Millis, delay: i64, task: u32, on_place: OnPlace) -> Timeout {
        self.structure.add(now, delay, task, on_place)
    }

    fn cancel(&mut self, timeout: Timeout) -> bool {
        self.structure.cancel(timeout)
    }

    fn next_due(&self) -> Option<Millis> {
        let in_structure = self.structure.next_due().filter(|_| !self.is_stalled());
        let in_executor = self.busy_until.or(self.handed_over.front().map(|_| 0));
        [in_structure, in_executor].into_iter().flatten().min()
    }

    fn poll(&mut self, now: Millis, on_place: OnPlace) -> Option<Timeout> {
        self.busy_until.take_if(|until| *until <= now);
        if self.executor == Executor::Separate {
            while let Some(timeout) = self.structure.poll(now, on_place) {
                self.handed_over.push_back(timeout);
            }
        }
        if self.busy_until.is_some() {
            return None;
        }
        self.handed_over.pop_front().or_else(|| self.structure.poll(now, on_place))
    }

    fn waiting(&self) -> usize {
        self.structure.waiting()
    }

    fn inspect(&self, now: Millis, visit: &mut dyn FnMut(Timeout, Place)) {
        for &timeout in &self.handed_over {
            visit(timeout, Place::Ready);
        }
        self.structure.inspect(if self.is_stalled() { 0 } else { now }, visit);
    }

    fn operations(&self) -> Operations {
        self.structure.operations()
    }
}

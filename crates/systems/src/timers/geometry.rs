//! Which timer structure to use, and its size.

use halfwheel_sim::choices;
use halfwheel_sim::time::Millis;
use halfwheel_wheel::{
    Executor, HeapTimer, KafkaWheel, NettyWheel, Service, Structure, TextbookWheel,
};

choices! {
    pub enum WheelType { Textbook = "textbook", Netty = "netty", Kafka = "kafka", Heap = "heap" }
}

choices! {
    /// Whether tasks run one at a time, or each on a thread of its own.
    pub enum Threads { Worker = "worker", Pool = "pool" }
}

/// The shape of a timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Geometry {
    pub kind: WheelType,
    pub tick: Millis,
    /// The number of buckets asked for. Netty's wheel may have more.
    pub buckets: u32,
    pub threads: Threads,
}

impl Geometry {
    pub fn structure(self) -> Structure {
        match self.kind {
            WheelType::Textbook => Structure::Textbook(TextbookWheel::new(self.tick, self.buckets)),
            WheelType::Netty => Structure::Netty(NettyWheel::new(self.tick, self.buckets)),
            WheelType::Kafka => Structure::Kafka(KafkaWheel::new(self.tick, self.buckets)),
            WheelType::Heap => Structure::Heap(HeapTimer::default()),
        }
    }

    pub fn service(self) -> Service {
        let executor = match (self.threads, self.kind) {
            (Threads::Pool, _) => Executor::Pool,
            (Threads::Worker, WheelType::Kafka) => Executor::Separate,
            (Threads::Worker, _) => Executor::Worker,
        };
        Service::new(self.structure(), executor)
    }

    /// Whether a task more than a turn away waits out `remainingRounds`.
    pub fn has_rounds(self) -> bool {
        matches!(self.kind, WheelType::Textbook | WheelType::Netty)
    }
}

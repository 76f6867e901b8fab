//! Scenarios made from a seed, which find what nobody thought of naming.

mod half_messages;
mod kafka_calls;
mod requeues;
mod sorted_set;
mod sql_script;
mod timers;

pub use half_messages::half_messages;
pub use kafka_calls::kafka_calls;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{RngCore, SeedableRng};
pub use requeues::requeues;
use serde_json::Value;
pub use sorted_set::sorted_set;
pub use sql_script::sql_script;
pub use timers::{kafka_tasks, netty_tasks};

pub type Generator = fn(u64) -> Value;

struct CaseRng(Pcg32);

impl CaseRng {
    fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    fn below(&mut self, bound: u32) -> u32 {
        self.0.next_u32() % bound
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }
}

fn millis(duration: impl Into<i64>) -> Value {
    format!("{}ms", duration.into()).into()
}

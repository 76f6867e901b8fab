//! Random values for settings.

use halfwheel_shop::vocabulary;
use halfwheel_sim::scenario::{Shape, Value};
use halfwheel_sim::time::Millis;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{RngCore, SeedableRng};

/// These durations are round figures and network hops, because models go wrong when two things fall
/// on one instant.
#[rustfmt::skip]
const DURATIONS: [i64; 20] = [
    0, 1, 5, 10, 50, 100, 500, 1_000, 1_000, 2_000, 3_000, 5_000, 5_000, 10_000, 10_000,
    20_000, 30_000, 60_000, 90_000, 300_000,
];
/// A shorter period only makes a run long.
const MIN_PERIOD: i64 = 100;
const NUMBERS: [i64; 8] = [0, 1, 1, 2, 2, 3, 5, 8];
/// There are few names, so that a name in one entry often matches an id in another.
const NAMES: [&str; 3] = ["A", "B", "C"];

pub struct Rng(Pcg32);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    pub fn duration(&mut self) -> Millis {
        (if self.one_in(5) { self.below(20_000) as i64 } else { *self.pick(&DURATIONS) }) as Millis
    }

    pub fn value(&mut self, shape: Shape) -> Value {
        match shape {
            Shape::Flag => Value::Flag(self.one_in(2)),
            Shape::Number { min, max } => Value::Number((*self.pick(&NUMBERS)).clamp(min, max)),
            Shape::Duration { min, max } => {
                let sign = if min < 0 && self.one_in(3) { -1 } else { 1 };
                let least = if min > 0 { min.max(MIN_PERIOD) } else { min };
                Value::Duration((sign * self.duration() as i64).max(least).min(max))
            }
            Shape::Text | Shape::Bilingual => Value::Text((*self.pick(&NAMES)).into()),
            // Random text is never Java. The front end has a fuzzer of its own.
            Shape::Code => Value::Text(String::new()),
            Shape::Table => Value::List(Vec::new()),
            Shape::Choice(names) => Value::Choice(self.below(names.len()) as u8),
            Shape::Name(vocabulary) => {
                Value::Text((*self.pick(&vocabulary::names(vocabulary))).into())
            }
            Shape::Nth => Value::List((1..=self.below(4) as i64).map(Value::Number).collect()),
            Shape::List(item) => {
                Value::List((0..=self.below(3)).map(|_| self.value(*item)).collect())
            }
        }
    }
}

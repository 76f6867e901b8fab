//! Four ways to keep timers, written to be read.
//!
//! | Structure | Add | A task more than a turn away | Fires |
//! |---|---|---|---|
//! | [`TextbookWheel`] | O(1) | waits out `remainingRounds` | at the first tick at or after its deadline |
//! | [`NettyWheel`] | O(1) | waits out `remainingRounds` | at the end of the tick that holds its deadline |
//! | [`KafkaWheel`] | O(levels) | sits in a coarser wheel, then moves inward | at the start of that tick |
//! | [`HeapTimer`] | O(log n) | | at its deadline |
//!
//! Each is a [`Timer`]. None has a thread or a clock: time is an argument, in milliseconds since
//! the timer started. A [`Service`] adds the thread that runs the tasks, and so shows what a slow
//! one does.
//!
//! ```
//! use halfwheel_wheel::{TextbookWheel, Timer};
//!
//! let mut wheel = TextbookWheel::new(1_000, 20);
//! wheel.add(0, 45_000, 7, &mut |placed| assert_eq!((placed.bucket, placed.rounds), (5, 2)));
//!
//! let mut fired = Vec::new();
//! wheel.advance_to(60_000, &mut |at, timeout| fired.push((at, timeout.task)));
//! assert_eq!(fired, [(45_000, 7)]);
//! ```

mod heap;
mod kafka;
mod live_timeouts;
mod min_heap;
mod netty;
mod ring;
mod service;
mod textbook;
mod timer;
mod tournament_tree;

pub use heap::HeapTimer;
pub use kafka::{DueBucket, KafkaWheel};
pub use netty::NettyWheel;
pub use service::{Executor, Service, Structure};
pub use textbook::TextbookWheel;
pub use timer::{Millis, OnPlace, Operations, Place, Placement, Timeout, Timer};

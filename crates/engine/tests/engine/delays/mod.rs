//! Each way to cancel an unpaid order later.

mod guards;
mod polling;
mod wheel;

use halfwheel_engine::Report;
use halfwheel_engine::time::Millis;

use crate::support::{assert_times, run};

/// A shop with no stock side.
fn scenario(delay: &str, after: &str, rest: &str) -> String {
    format!("publish = 'none'\ndelay = '{delay}'\ntimeouts.after = '{after}'\n{rest}")
}

#[track_caller]
fn wait(delay: &str, after: &str, rest: &str) -> Report {
    run(&scenario(delay, after, rest))
}

/// Of the orders that were cancelled, in the order of the file.
#[track_caller]
fn assert_cancelled(report: &Report, expected: &[Millis]) {
    assert_times(&report.orders().iter().filter_map(|order| order.cancelled_ms).collect::<Vec<_>>(), expected);
}

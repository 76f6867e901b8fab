//! Each way to cancel an unpaid order later.

mod any_faults;
mod every_way;
mod guards;
mod levels;
mod polling;
mod pulsar;
mod rabbitmq;
mod timer_messages;
mod wheel;

use halfwheel_shop::{Report, Run};
use halfwheel_sim::time::Millis;

use crate::support::{assert_times, read, run, run_lazily};

/// A shop with no stock side.
fn scenario(delay: &str, after: &str, rest: &str) -> String {
    format!("publish = 'none'\ndelay = '{delay}'\ntimeouts.after = '{after}'\n{rest}")
}

#[track_caller]
fn wait(delay: &str, after: &str, rest: &str) -> Report {
    run(&scenario(delay, after, rest))
}

/// Runs a delay of so many ticks that they cannot all be run as a check.
#[track_caller]
fn wait_long(delay: &str, after: &str, rest: &str) -> Report {
    run_lazily(&scenario(delay, after, rest))
}

/// Asserts the cancellation times of the orders that were cancelled, in the order of the file.
#[track_caller]
fn assert_cancelled(report: &Report, expected: &[Millis]) {
    assert_times(
        &report.orders().iter().filter_map(|order| order.cancelled_ms).collect::<Vec<_>>(),
        expected,
    );
}

/// A `fault` list of one jump of a node's wall clock.
fn clock(node: &str, at: &str, by: &str) -> String {
    format!("fault = [{{ kind = 'clock', node = '{node}', at = '{at}', by = '{by}' }}]")
}

/// A `fault` list of one outage of the delay store.
fn outage(kind: &str, at: &str, lasts: &str) -> String {
    format!("fault = [{{ kind = '{kind}', node = 'delay-store', at = '{at}', for = '{lasts}' }}]")
}

/// When the story of a run tells of something.
fn told(text: &str, key: &str) -> Vec<Millis> {
    Run::new(&read(text))
        .events
        .iter()
        .filter(|event| event.key == Some(key))
        .map(|event| event.at)
        .collect()
}

use halfwheel_shop::language;

use super::{assert_cancelled, clock, outage, scenario, wait};
use crate::support::{assert_holds, broken};

const PULSAR: &str = "deliver-after";

#[test]
fn a_long_delay_does_not_block_a_short_one() {
    let report = wait(PULSAR, "1m", "order = [{}, { at = '1s', timeout = '5s' }]");
    assert_holds(&report);
    assert_cancelled(&report, &[60_000, 6_000]);
}

#[test]
fn what_is_due_within_a_tick_goes_early_unless_the_broker_is_strict() {
    assert_cancelled(&wait(PULSAR, "800ms", ""), &[100]);
    let close = "order = [{}, { at = '500ms' }]";
    assert_eq!(broken(&wait(PULSAR, "45s", close)), ["not-early B"]);
    let strict = wait(PULSAR, "45s", &format!("pulsar.delay_strict = true\n{close}"));
    assert_holds(&strict);
    assert_cancelled(&strict, &[45_000, 47_000]);
}

#[test]
fn an_exclusive_subscription_ignores_the_delay_and_has_one_consumer() {
    let exclusive = "timeouts.subscription = 'exclusive'";
    assert_cancelled(&wait(PULSAR, "15m", exclusive), &[100]);
    assert!(
        language::read(&scenario(PULSAR, "15m", &format!("{exclusive}\ntimeouts.instances = 2")))
            .is_err()
    );
}

#[test]
fn the_index_is_rebuilt_after_a_restart() {
    assert_cancelled(&wait(PULSAR, "45s", &outage("crash", "10s", "5s")), &[45_000]);
    assert_cancelled(&wait(PULSAR, "45s", &outage("crash", "10s", "1m")), &[70_100]);
}

#[test]
fn skew_between_the_producer_and_the_broker_shifts_delivery() {
    assert_cancelled(&wait(PULSAR, "45s", &clock("timeouts", "0s", "20s")), &[65_000]);
    assert_cancelled(&wait(PULSAR, "45s", &clock("delay-store", "0s", "20s")), &[25_000]);
}

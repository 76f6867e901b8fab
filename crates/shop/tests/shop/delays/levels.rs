use super::{assert_cancelled, clock, outage, wait, wait_long};
use crate::support::{assert_holds, assert_times, broken, first};

const LEVELS: &str = "delay-level";

#[test]
fn the_default_level_is_the_shortest_that_is_not_early() {
    for (after, at) in
        [("1s", 1_100), ("10s", 10_100), ("45s", 60_100), ("10m", 600_100), ("15m", 1_200_100)]
    {
        let report = wait_long(LEVELS, after, "");
        assert_holds(&report);
        assert_cancelled(&report, &[at]);
    }
    assert_eq!(broken(&wait_long(LEVELS, "15m", "timeouts.tolerance = '1m'")), ["not-late A"]);
}

#[test]
fn a_level_is_not_a_number_of_minutes_and_one_too_high_is_clamped() {
    for (level, at) in
        [(14, 600_100), (15, 1_200_100), (19, 7_200_100), (99, 7_200_100), (0, 100), (-1, 100)]
    {
        assert_cancelled(&wait_long(LEVELS, "15m", &format!("timeouts.level = {level}")), &[at]);
    }
    assert_eq!(broken(&wait_long(LEVELS, "3h", "")), ["not-early A"]);
}

#[test]
fn a_changed_table_can_have_fifteen_minutes() {
    assert_cancelled(
        &wait_long(LEVELS, "15m", "rocketmq.delay_levels = ['1s', '20m', '15m']"),
        &[900_100],
    );
}

#[test]
fn a_short_level_overtakes_a_long_one() {
    let orders = "order = [{ timeout = '1m' }, { at = '1s', timeout = '5s' }]";
    assert_cancelled(&wait(LEVELS, "1m", orders), &[60_100, 6_100]);
}

#[test]
fn a_crash_repeats_what_was_delivered_since_the_cursors_were_saved() {
    let fired = |at| {
        let rest = format!("order = [{{ at = '2s' }}]\n{}", outage("crash", at, "25s"));
        first(&wait(LEVELS, "10s", &rest)).fired_ms.clone()
    };
    assert_times(&fired("15s"), &[12_100, 41_000]);
    assert_times(&fired("21s"), &[12_100]);
    assert_times(&fired("5s"), &[31_000]);
}

#[test]
fn a_power_cut_takes_a_message_that_is_not_flushed() {
    let cut = outage("power-loss", "5s", "5s");
    assert_eq!(broken(&wait(LEVELS, "1m", &cut)), ["unpaid-cancelled A"]);
    assert_holds(&wait(LEVELS, "1m", &format!("rocketmq.flush = 'sync'\n{cut}")));
}

#[test]
fn a_clock_set_back_past_the_store_time_releases_the_message_at_once() {
    for (by, at) in [("30s", 30_100), ("-10s", 70_100), ("-25s", 20_000)] {
        assert_cancelled(&wait(LEVELS, "1m", &clock("delay-store", "20s", by)), &[at]);
    }
}

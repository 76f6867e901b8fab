//! `delay = "topic-ladder"`: its timing, its traffic and its pitfalls.

use halfwheel_shop::{Report, Run};
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::Body;

use crate::support::{assert_holds, assert_times, broken, first, read, run};

const LADDER: &str = "publish = 'none'\ndelay = 'topic-ladder'\n";

/// The report of a run on the ladder, and the number of records written.
fn climb(keys: &str) -> (Report, i64) {
    let run = Run::new(&read(&format!("{LADDER}{keys}")));
    let mut panels =
        run.moment(u32::MAX, run.report.end_ms).nodes.into_iter().flat_map(|node| node.panels);
    let traffic = panels.find(|panel| panel.key == "panel.ladder-traffic").unwrap();
    let Body::Figures(figures) = traffic.body else { panic!("not figures") };
    let Arg::Number(writes) = figures[0].1 else { panic!("not a number") };
    (run.report, writes)
}

fn cancelled(report: &Report) -> Vec<u64> {
    report.orders().iter().filter_map(|order| order.cancelled_ms).collect()
}

#[test]
fn a_delay_is_made_of_the_longest_topics_that_fit_and_rounds_up_to_5_s() {
    for (after, at, records) in
        [("15m", 900_000, 4), ("5m35s", 335_000, 4), ("12s", 15_000, 4), ("0s", 0, 1)]
    {
        let (report, writes) = climb(&format!("timeouts.after = '{after}'"));
        assert_holds(&report);
        assert_times(&cancelled(&report), &[at]);
        assert_eq!(writes, records, "{after}");
    }
}

#[test]
fn a_short_delay_is_not_held_up_by_a_long_one_beside_a_stock_side_on_kafka() {
    let orders = "order = [{ timeout = '1m' }, { at = '1s', timeout = '5s' }, { at = '2s', timeout = '30s' }]";
    let report = run(&format!("publish = 'kafka-transaction'\ndelay = 'topic-ladder'\n{orders}"));
    assert_holds(&report);
    assert_times(&cancelled(&report), &[60_000, 6_000, 32_000]);
}

#[test]
fn seventy_hours_take_one_hop_for_each_five_minutes() {
    let (report, writes) = climb("timeouts.after = '70h'");
    assert_holds(&report);
    assert!(
        (841..860).contains(&writes) && first(&report).cancelled_ms.unwrap() < 252_005_250,
        "{writes} {report:?}"
    );
}

#[test]
fn a_relay_that_sleeps_for_five_minutes_is_evicted_and_forwards_twice() {
    assert_eq!(climb("ladder.relay = 'sleep'\ntimeouts.after = '5m'").1, 3);
    assert_eq!(
        climb("ladder.relay = 'sleep'\ntimeouts.after = '5m'\nkafka.max_poll_interval = '6m'").1,
        2
    );
}

#[test]
fn a_relay_that_writes_records_again_multiplies_the_traffic_and_is_later() {
    let (report, writes) = climb("ladder.relay = 'republish'\ntimeouts.after = '5m'");
    assert_holds(&report);
    assert!((290..=302).contains(&writes), "{writes}");
    let (crowded, _) = climb(
        "ladder.relay = 'republish'\ntimeouts = { after = '30s', tolerance = '2s' }\n\
         order = [{ count = 9 }]",
    );
    assert!(broken(&crowded).iter().any(|breach| breach.starts_with("not-late")));
}

#[test]
fn a_crash_loses_no_paused_record_but_one_after_forwarding_repeats_it() {
    let (report, writes) = climb(
        "timeouts.after = '5m'\n\
         fault = [{ kind = 'crash', node = 'timeouts', at = '1m', for = '2m' }]",
    );
    assert_times(&cancelled(&report), &[300_000]);
    assert_eq!(writes, 2);
    let crash =
        "fault = [{ kind = 'crash', node = 'timeouts', after = 'ladder-forward', for = '5s' }]";
    assert_eq!(climb(&format!("timeouts.after = '5m'\n{crash}")).1, 3);
}

#[test]
fn a_relay_goes_by_its_own_clock() {
    let (report, _) =
        climb("fault = [{ kind = 'clock', node = 'timeouts', at = '1m', by = '5m' }]");
    assert_eq!(broken(&report), ["not-early A"]);
}

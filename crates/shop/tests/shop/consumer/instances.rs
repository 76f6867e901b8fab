//! Several instances: rebalances, backlog and scaling.

use halfwheel_shop::{Run, language};
use halfwheel_sim::view::Gauge;

use super::{BROKERS, on};
use crate::support::{assert_holds, broken, read, run};

const SLOW: &str = "order = [{ count = 24, every = '10ms' }]
    stock = { takes = '1s', threads = 1, dedupe = 'unique-key', instances = COUNT }";

/// When the last of 24 orders that take a second each is done, in whole seconds.
fn drained(broker: &str, instances: u32, keys: &str) -> u64 {
    let report = on(broker, &format!("{}\n{keys}", SLOW.replace("COUNT", &instances.to_string())));
    assert_holds(&report);
    report.orders().iter().filter_map(|order| order.deducted_ms).max().unwrap() / 1_000
}

#[test]
fn more_instances_drain_a_backlog_up_to_the_number_of_queues() {
    for broker in BROKERS {
        let has_queues = !matches!(broker, "rabbitmq" | "pulsar");
        assert_eq!(
            [1, 2, 4, 8].map(|count| drained(broker, count, "")),
            [24, 12, 6, if has_queues { 6 } else { 3 }]
        );
    }
}

#[test]
fn new_instances_take_only_what_the_first_has_not_been_given() {
    let scale = "action = [{ do = 'scale', at = '2s', instances = 4 }]";
    assert!(drained("rocketmq-5", 1, scale) <= 9);
    for (broker, small_batches) in [
        ("rabbitmq", "rabbitmq.prefetch = 1"),
        ("pulsar", "pulsar.receiver_queue = 1"),
        ("kafka", "kafka.max_poll_records = 1"),
    ] {
        assert_eq!(drained(broker, 1, scale), 24, "{broker}");
        assert!(drained(broker, 1, &format!("{scale}\n{small_batches}")) <= 9, "{broker}");
    }
}

#[test]
fn the_console_shows_the_backlog_rise_and_fall() {
    for broker in BROKERS {
        let keys = format!(
            "publish = 'write-then-send'\nbroker = '{broker}'\n{}",
            SLOW.replace("COUNT", "1")
        );
        let run = Run::new(&read(&keys));
        let lag = |gauge: &Gauge| {
            if let Gauge::Queue { end, committed, .. } = gauge { end - committed } else { 0 }
        };
        let backlog = |at| {
            run.moment(u32::MAX, at)
                .nodes
                .iter()
                .flat_map(|node| &node.gauges)
                .map(lag)
                .sum::<u64>()
        };
        assert_eq!([0, 500, 40_000].map(backlog), [0, 24, 0], "{broker}");
    }
}

#[test]
fn a_new_owner_repeats_what_was_finished_behind_an_unfinished_message() {
    let keys = |dedupe| {
        format!(
            "stock = {{ queues = 1, instances = 2, dedupe = '{dedupe}' }}\n\
             order = [{{ id = 'A' }}, {{ id = 'B', at = '1s' }}]
            fault = [{{ kind = 'slow', step = 'deduct', order = 'A', by = '1m' }}, {{ kind = 'crash', node = 'stock', at = '30s' }}]"
        )
    };
    assert_eq!(broken(&run(&keys("none"))), ["no-duplicate B"]);
    assert_holds(&run(&keys("unique-key")));
}

#[test]
fn the_survivor_takes_over_from_an_instance_that_died_or_hangs() {
    for (broker, kind) in BROKERS.iter().flat_map(|broker| [(broker, "crash"), (broker, "pause")]) {
        let fault = format!("fault = [{{ kind = '{kind}', node = 'stock-2', at = '2.5s' }}]");
        assert_holds(&on(
            broker,
            &format!(
                "stock = {{ instances = 2, dedupe = 'unique-key' }}\norder = [{{ count = 8 }}]\n\
                 {fault}"
            ),
        ));
    }
}

#[test]
fn an_instance_that_is_stopped_hands_over_at_once_and_can_be_started_again() {
    let keys =
        "stock = { instances = 2, dedupe = 'unique-key' }\norder = [{ count = 12 }]\naction = [
        { do = 'scale', at = '3.5s', instances = 8 }, { do = 'scale', at = '3.5s', instances = 1 },
        { do = 'scale', at = '7.5s', instances = 2 }]";
    for broker in BROKERS {
        let report = on(broker, keys);
        assert_holds(&report);
        for (order, placed) in report.orders().iter().zip((0..).step_by(1_000)) {
            assert!(order.deducted_ms.unwrap() < placed + 250, "{order:?} on {broker}");
        }
    }
}

#[test]
fn scale_and_instances_go_together() {
    for entry in ["do = 'scale'", "do = 'replay', instances = 2", "do = 'scale', instances = 33"] {
        assert!(language::read(&format!("action = [{{ {entry} }}]")).is_err(), "{entry}");
    }
}

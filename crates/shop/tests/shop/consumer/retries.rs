//! Each broker's retries and dead letters, the application's own ladder, and what a person can do
//! afterwards.

use halfwheel_shop::Run;
use halfwheel_sim::view::Gauge;

use super::{BROKERS, on, outcomes};
use crate::support::{assert_holds, assert_times, broken, first, read, run};

const ALWAYS_FAILS: &str = "fault = [{ kind = 'throw', step = 'deduct', nth = 'all' }]";
const FAILS_THRICE: &str = "fault = [{ kind = 'throw', step = 'deduct', nth = [1, 2, 3] }]";

#[test]
fn each_broker_has_its_own_number_of_deliveries() {
    for (broker, deliveries) in
        [("rocketmq-5", 17), ("rocketmq-4", 17), ("kafka", 10), ("rabbitmq", 21)]
    {
        let report = on(broker, ALWAYS_FAILS);
        assert_holds(&report);
        assert_eq!(outcomes(&report), vec!["failed"; deliveries], "{broker}");
        assert_times(
            first(&report).parked_ms.as_slice(),
            &first(&report).deliveries_ms[deliveries - 1..],
        );
    }
}

#[test]
fn pulsar_and_a_classic_queue_retry_for_ever() {
    let pulsar = on("pulsar", &format!("settle = '10m30s'\n{ALWAYS_FAILS}"));
    assert_eq!(
        (first(&pulsar).deliveries_ms.len(), broken(&pulsar)),
        (11, vec!["no-loss A".into()])
    );
    let classic =
        on("rabbitmq", &format!("settle = '2m'\nrabbitmq.queue_type = 'classic'\n{ALWAYS_FAILS}"));
    assert!(first(&classic).deliveries_ms.len() > 1_500);
    assert_eq!(outcomes(&classic).len(), 1_000);
    assert_eq!(broken(&classic), ["no-loss A"]);
}

#[test]
fn rabbitmq_loses_a_failed_message_with_auto_ack_or_with_no_dead_letter_exchange() {
    let report =
        on("rabbitmq", "rabbitmq.ack = 'auto'\nfault = [{ kind = 'throw', step = 'deduct' }]");
    assert_eq!((outcomes(&report), broken(&report)), (vec!["failed"], vec!["no-loss A".into()]));
    let report = on("rabbitmq", &format!("rabbitmq.dead_letter_exchange = false\n{ALWAYS_FAILS}"));
    assert_eq!(broken(&report), ["no-loss A"]);
}

#[test]
fn a_lost_ack_is_a_broken_connection_where_messages_are_acked_one_by_one() {
    for broker in BROKERS {
        let report = on(broker, "fault = [{ kind = 'drop', message = 'ack' }]");
        let expected: &[u64] =
            if matches!(broker, "rabbitmq" | "pulsar") { &[80, 30_150] } else { &[80] };
        assert_times(&first(&report).deliveries_ms, expected);
    }
}

#[test]
fn a_lost_delivery_comes_again_after_thirty_seconds() {
    for broker in BROKERS {
        let report = on(broker, "fault = [{ kind = 'drop', message = 'deliver' }]");
        assert_holds(&report);
        assert_times(&first(&report).deliveries_ms, &[30_080]);
    }
}

fn alerts(text: &str, at: u64) -> Vec<(&'static str, u64)> {
    let moment = Run::new(&read(text)).moment(u32::MAX, at);
    let alert = |gauge: &Gauge| {
        if let Gauge::Alert { key, count } = *gauge { Some((key, count)) } else { None }
    };
    moment.nodes.iter().flat_map(|node| &node.gauges).filter_map(alert).collect()
}

#[test]
fn the_ladder_waits_ten_and_thirty_seconds_and_then_calls_a_person() {
    for broker in BROKERS {
        let report = on(broker, &format!("stock.retry = 'ladder'\n{ALWAYS_FAILS}"));
        assert_holds(&report);
        assert_eq!(outcomes(&report), ["failed", "failed", "parked"]);
        assert_times(&first(&report).deliveries_ms, &[80, 10_130, 40_180]);
        assert_times(first(&report).parked_ms.as_slice(), &[40_230]);
    }
    assert_eq!(
        alerts(&format!("stock.retry = 'ladder'\n{ALWAYS_FAILS}"), 41_000),
        [("alert.manual", 1)]
    );
}

#[test]
fn a_crash_on_the_ladder_loses_nothing() {
    for broker in BROKERS {
        let faults = "fault = [{ kind = 'throw', step = 'deduct' }, { kind = 'crash', node = 'stock', at = '7s', for = '1s' }]";
        assert_eq!(
            outcomes(&on(broker, &format!("stock.retry = 'ladder'\n{faults}"))),
            ["failed", "deducted"]
        );
    }
}

#[test]
fn a_replay_handles_what_is_parked_once_and_clears_the_alert() {
    let replay_twice =
        "action = [{ do = 'replay', at = '5m' }, { do = 'replay', at = '6m', order = 'A' }]";
    for broker in BROKERS {
        for parks in ["stock.max_retries = 2", "stock.retry = 'ladder'"] {
            let keys = format!("{parks}\n{FAILS_THRICE}\n{replay_twice}");
            let report = on(broker, &keys);
            assert_holds(&report);
            assert_times(first(&report).deducted_ms.as_slice(), &[300_070]);
            let text = super::scenario(broker, &keys);
            assert_eq!(
                (alerts(&text, 299_000).len(), alerts(&text, 301_000).len()),
                (1, 0),
                "{parks} on {broker}"
            );
        }
    }
}

#[test]
fn a_replay_that_fails_leaves_the_row_in_the_manual_table() {
    let keys = format!(
        "stock.retry = 'ladder'\n{ALWAYS_FAILS}\naction = [{{ do = 'replay', at = '1m' }}]"
    );
    assert_eq!(outcomes(&run(&keys)), ["failed", "failed", "parked", "failed"]);
    assert_eq!(alerts(&keys, 61_000), [("alert.manual", 1)]);
}

#[test]
fn a_discarded_half_is_checked_again_once_it_is_put_back() {
    let keys = "rocketmq.check_max = 2\n\
        fault = [{ kind = 'crash', node = 'orders', after = 'local-commit', for = '2m' }]";
    assert_eq!(broken(&run(keys)), ["no-loss A"]);
    let keys = format!(
        "{keys}\naction = [{{ do = 'replay', at = '130s' }}, {{ do = 'replay', at = '200s' }}]"
    );
    let report = run(&keys);
    assert_holds(&report);
    assert_times(&first(&report).deliveries_ms, &[150_000]);
    assert_eq!(
        (alerts(&keys, 129_000), alerts(&keys, 131_000)),
        (vec![("alert.discarded", 1)], vec![])
    );
}

#[test]
fn an_order_that_finds_no_stock_is_parked_and_leaves_no_key_behind() {
    for (broker, dedupe) in
        BROKERS.iter().flat_map(|broker| [(broker, "unique-key"), (broker, "look-then-write")])
    {
        let report = on(
            broker,
            &format!(
                "stock = {{ units = 1, max_retries = 1, dedupe = '{dedupe}' }}\n\
                 order = [{{ count = 2 }}]"
            ),
        );
        assert_holds(&report);
        let second = &report.orders()[1];
        assert_eq!(
            (second.deliveries_ms.len(), second.deductions, second.parked_ms.is_some()),
            (2, 0, true)
        );
    }
}

#[test]
fn a_replay_succeeds_only_if_it_ends_the_fault() {
    for broker in BROKERS {
        for (until, deductions) in [("", 0), (", until = 'replay'", 1)] {
            let keys = format!(
                "stock.max_retries = 2\naction = [{{ do = 'replay', at = '10m' }}]\n\
                 fault = [{{ kind = 'throw', step = 'deduct', nth = 'all'{until} }}]"
            );
            assert_eq!(first(&on(broker, &keys)).deductions, deductions, "{broker}{until}");
        }
    }
}

//! Incidents of the real systems at their real settings, and the wider shop that they need.

use halfwheel_shop::promise::{NO_DUPLICATE, NO_LOSS};

use crate::search::{fewest, search};
use crate::support::{assert_holds, assert_times, broken, first, read, run, run_lazily};

const PLAIN: &str = "publish = 'write-then-send'";

#[test]
fn retries_of_a_send_do_not_ride_out_a_crashed_broker() {
    let with = |kind| {
        run(&format!(
            "{PLAIN}\norders.send_retries = 2\norder = [{{ at = '1s' }}]\nfault = [{{ kind = '{kind}', node = 'broker', at = '500ms', for = '6s' }}]"
        ))
    };
    let refused = with("crash");
    assert_eq!(broken(&refused), ["no-loss A"]);
    assert!(first(&refused).answered_ms < Some(1_250));
    assert_holds(&with("power-loss"));
}

#[test]
fn a_listener_that_takes_40_minutes_gets_the_message_again() {
    for broker in ["rocketmq-5", "rocketmq-4", "rabbitmq"] {
        let report = run_lazily(&format!(
            "{PLAIN}\nbroker = '{broker}'\nstock.instances = 2\nfault = [{{ kind = 'slow', step = 'deduct', by = '40m' }}]"
        ));
        assert_eq!(broken(&report), ["no-duplicate A"], "{broker}");
        assert!((15..=31).contains(&(first(&report).deliveries_ms[1] / 60_000)), "{broker}");
    }
}

#[test]
fn pulling_stops_only_when_unfinished_messages_span_2000_offsets() {
    let last_delivery = |faults: &str| {
        let report = run_lazily(&format!(
            "{PLAIN}\nstock = {{ queues = 1, takes = '0s' }}\norder = [{{ count = 2500, every = '20ms', takes = '0s' }}]\nfault = [{faults}]"
        ));
        report.orders()[2_499].deliveries_ms[0]
    };
    let stuck =
        |order| format!("{{ kind = 'slow', step = 'deduct', order = '{order}', by = '5m' }}");
    assert!(last_delivery(&stuck("A1")) < 51_000);
    assert!(last_delivery(&format!("{}, {}", stuck("A1"), stuck("A2100"))) > 300_000);
}

#[test]
fn a_disk_over_three_quarters_full_is_cleaned_at_any_hour() {
    let with = |used| {
        run_lazily(&format!(
            "publish = 'none'\ndelay = 'timer-message'\ntimeouts.after = '3h'\nrocketmq = {{ log_kept = '1h', file_fills_in = '10m', disk_used = {used} }}"
        ))
    };
    assert_holds(&with(75));
    assert_eq!(broken(&with(76)), ["unpaid-cancelled A"]);
}

#[test]
fn three_kafka_replicas_outlive_a_broker_that_is_down_for_five_minutes() {
    let report = run(&format!(
        "{PLAIN}\nbroker = 'kafka'\nkafka.replicas = 3\norder = [{{ at = '2s' }}]\nfault = [{{ kind = 'crash', node = 'broker', at = '1s', for = '5m' }}]"
    ));
    assert_holds(&report);
    assert!((10_000..15_000).contains(&first(&report).deliveries_ms[0]));
}

#[test]
fn a_classic_queue_loses_a_confirmed_message_to_a_power_cut_only() {
    let with = |kind| {
        run(&format!(
            "{PLAIN}\nbroker = 'rabbitmq'\nrabbitmq.queue_type = 'classic'\nfault = [{{ kind = 'crash', node = 'stock', for = '20s' }}, {{ kind = '{kind}', node = 'broker', at = '2s', for = '2s' }}]"
        ))
    };
    assert_holds(&with("crash"));
    assert_eq!(broken(&with("power-loss")), ["no-loss A"]);
}

#[test]
fn a_fence_row_that_the_replica_lacks_is_answered_unknown() {
    let report = run(
        "database = 'mysql'\norders = { check = 'fence-row', replica_lag = '45s' }\nfault = [{ kind = 'drop', message = 'end' }]",
    );
    assert_holds(&report);
    assert_times(&first(&report).checks_ms, &[30_000, 60_000]);
}

#[test]
fn each_service_is_judged_by_itself_and_the_totals_count_an_order_once() {
    let report = run(&format!("{PLAIN}\nstock = {{ dedupe = 'unique-key', units = 3, max_retries = 1 }}
        consumer = [{{ id = 'points' }}, {{ id = '通知' }}]
        order = [{{ resend_at = '5s' }}, {{ at = '1s', local = 'rollback' }}, {{ at = '2s' }}, {{ at = '3s', count = 3 }}]
        fault = [{{ kind = 'drop', message = 'send', order = 'C', nth = 'all' }}]"));
    let json: serde_json::Value = serde_json::from_str(&report.to_json()).unwrap();
    assert_eq!(json["orders"][0]["effects"], serde_json::json!({ "points": 2, "通知": 2 }));
    assert_eq!(json["broken"][0]["consumer"], "points");
    assert_eq!(
        json["totals"],
        serde_json::json!({ "placed": 5, "refused": 1, "lost": 1, "deducted_twice": 1, "parked": 1 })
    );
}

#[test]
fn the_search_finds_the_one_fault_that_each_part_of_the_wider_shop_is_open_to() {
    const SOUND: &str = "publish = 'outbox'\nstock.dedupe = 'unique-key'\nsearch = { kinds = ['crash'], durations = ['90s'] }";
    let kafka = "broker = 'kafka'\nkafka.dead_letter_topic = true";
    for (flawed, fixed, promise) in [
        (
            "consumer = [{ id = 'points' }]",
            "consumer = [{ id = 'points', dedupe = 'unique-key' }]",
            NO_DUPLICATE,
        ),
        (
            &format!("{kafka}\nkafka.replicas = 3\nkafka.acks = '1'"),
            &format!("{kafka}\nkafka.replicas = 3"),
            NO_LOSS,
        ),
        (
            &format!("{kafka}\nstock.takes = '8s'\nstock.offset_commit = 'background'"),
            &format!("{kafka}\nstock.takes = '8s'"),
            NO_LOSS,
        ),
        (
            "outbox.select = 'change-log'\nconsumer = [{ id = 'points', ordered = true }]",
            "outbox.select = 'change-log'\nstock.ordered = true",
            NO_DUPLICATE,
        ),
    ] {
        let faults = |keys| fewest(&search(&format!("{SOUND}\n{keys}"), 1), promise);
        assert_eq!((faults(flawed), faults(fixed)), (Some(1), None), "{flawed}");
    }
}

#[test]
fn a_fault_on_a_consumer_has_no_effect_in_a_design_without_a_broker() {
    let text = "publish = 'tcc'\nconsumer = [{ id = 'points' }]
        fault = [{ kind = 'crash', node = 'points-db', at = '0s' }]";
    assert_eq!(halfwheel_shop::report(&read(text)).unused_faults, [0]);
}

#[test]
fn a_consumer_whose_send_backs_all_time_out_still_gets_its_verdict() {
    let report = run(&format!(
        "{PLAIN}\nbroker = 'rocketmq-4'\nlatency = '4s'\nsettle = '3m'
        stock = {{ max_retries = 2, ordered = true }}
        fault = [{{ kind = 'throw', step = 'deduct', nth = 'all' }}]"
    ));
    assert!(report.ending.is_finished());
}

#[test]
fn a_service_that_restarts_at_once_gets_no_reply_that_was_meant_for_the_old_process() {
    let report = run(&format!(
        "{PLAIN}\nbroker = 'kafka'\ndelay = 'delay-level'\ntimeouts = {{ after = '45s', level = 8 }}
        order = [{{}}, {{ at = '10ms' }}]
        fault = [{{ kind = 'crash', node = 'stock', after = 'release', nth = 2, for = '0s' }}]"
    ));
    assert!(report.orders().iter().all(|order| order.returns == 1));
}

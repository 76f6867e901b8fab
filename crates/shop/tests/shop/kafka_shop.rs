//! The shop on Kafka: two commits in a row, and the consumer group.

use halfwheel_shop::Report;

use crate::support::{assert_holds, assert_times, broken, first, run, run_lazily};

const ON_KAFKA: &str = "publish = 'kafka-transaction'\nstock.isolation = 'read-committed'\n";

fn shop(keys: &str) -> Report {
    run(&format!("{ON_KAFKA}{keys}"))
}

fn deductions(report: &Report) -> Vec<i64> {
    report.orders().iter().map(|order| order.deductions).collect()
}

#[test]
fn orders_side_by_side_each_get_a_transaction_under_both_protocols_and_orders() {
    for keys in [
        "kafka.protocol = 'v2'",
        "kafka.protocol = 'classic'",
        "kafka.commit_order = 'kafka-first'",
    ] {
        let report = shop(&format!(
            "{keys}\norder = [{{ count = 30, every = '15ms' }}, {{ local = 'rollback' }}]"
        ));
        assert_holds(&report);
        assert_eq!(deductions(&report), [vec![1; 30], vec![0]].concat());
    }
}

#[test]
fn a_crash_between_the_commits_loses_the_order_or_makes_a_ghost() {
    let db_first = run(include_str!("../../../story/starts/60-kafka/75-kafka-db-first.toml"));
    assert_eq!(broken(&db_first), ["no-loss A"]);
    let kafka_first = run(include_str!("../../../story/starts/60-kafka/76-kafka-kafka-first.toml"));
    assert_eq!(broken(&kafka_first), ["no-ghost A"]);
}

#[test]
fn the_outbox_on_kafka_survives_the_crash_that_loses_the_order() {
    let fixed = run(include_str!("../../../story/starts/60-kafka/77-kafka-outbox.toml"));
    assert_eq!(
        (broken(&fixed), deductions(&fixed), fixed.unused_faults.len()),
        (vec![], vec![1], 0)
    );
}

#[test]
fn the_default_isolation_makes_a_ghost_of_a_rollback() {
    assert_eq!(
        broken(&run("publish = 'kafka-transaction'\norder = [{ local = 'rollback' }]")),
        ["no-ghost A"]
    );
}

#[test]
fn a_local_transaction_that_outlasts_the_timeout_loses_its_message() {
    assert_eq!(broken(&shop("order = [{ takes = '75s' }]")), ["no-loss A"]);
    assert_holds(&shop("order = [{ takes = '75s' }]\nkafka.commit_order = 'kafka-first'"));
}

#[test]
fn a_dead_instance_holds_up_its_partition_until_the_timeout() {
    let report = shop(
        "orders.instances = 2\nstock.queues = 1\norder = [{}, { at = '1s' }]
         fault = [{ kind = 'crash', node = 'orders', after = 'kafka-send' }]",
    );
    assert_holds(&report);
    assert_times(&report.orders()[1].deliveries_ms, &[70_000]);
}

#[test]
fn a_lost_delivery_comes_again_after_30_s_and_a_lost_ack_is_made_good() {
    assert_times(
        &first(&shop("fault = [{ kind = 'drop', message = 'deliver' }]")).deliveries_ms,
        &[30_100],
    );
    let crash = |at| format!("{{ kind = 'crash', node = 'stock', at = '{at}', for = '1s' }}");
    let with_lost_ack = |at| {
        shop(&format!(
            "stock.offset_commit = 'auto'\nfault = [{{ kind = 'drop', message = 'ack' }}, {}]",
            crash(at)
        ))
    };
    assert_eq!(deductions(&with_lost_ack("8s")), [2]);
    assert_eq!(deductions(&with_lost_ack("11s")), [1]);
}

#[test]
fn a_crash_before_the_offset_commit_repeats_the_order_unless_it_is_deduped() {
    let crash = "fault = [{ kind = 'crash', node = 'stock', after = 'deduct', for = '5s' }]";
    let report = shop(crash);
    assert_times(&first(&report).deliveries_ms, &[100, 45_200]);
    assert_eq!(broken(&report), ["no-duplicate A"]);
    assert_holds(&shop(&format!("{crash}\nstock.dedupe = 'unique-key'")));
}

#[test]
fn a_silent_member_loses_its_partitions_after_the_session_timeout() {
    for fault in ["kind = 'crash', node = 'stock'", "kind = 'pause', node = 'stock', for = '2m'"] {
        let report = shop(&format!(
            "stock.instances = 2\norder = [{{ at = '2s' }}]\nfault = [{{ {fault}, at = '1s' }}]"
        ));
        assert_times(&first(&report).deliveries_ms[..1], &[46_000]);
    }
    let brief =
        "fault = [{ kind = 'partition', between = ['stock', 'broker'], at = '1s', for = '20s' }]";
    assert_times(
        &first(&shop(&format!("stock.instances = 2\norder = [{{ at = '2s' }}]\n{brief}")))
            .deliveries_ms,
        &[21_000],
    );
}

#[test]
fn a_batch_that_outlasts_the_poll_interval_goes_to_another_member() {
    let report =
        shop("stock.instances = 2\nfault = [{ kind = 'slow', step = 'deduct', by = '6m' }]");
    assert_times(&first(&report).deliveries_ms, &[100, 300_100]);
    assert_eq!(broken(&report), ["no-duplicate A"]);
}

#[test]
fn a_batch_that_is_always_too_slow_is_read_for_ever_and_a_smaller_one_is_not() {
    let slow =
        format!("{ON_KAFKA}stock.takes = '2m'\nstock.queues = 1\norder = [{{ count = 4 }}]\n");
    assert!(run_lazily(&slow).orders()[3].deductions > 10);
    assert_holds(&run_lazily(&format!("{slow}kafka.max_poll_records = 2")));
}

#[test]
fn a_failing_record_blocks_its_partition_and_then_is_a_dead_letter_that_can_be_replayed() {
    let failing = "kafka = { retry_interval = '1s', dead_letter_topic = true }\nstock.queues = 1\norder = [{}, { at = '1s' }]
                   fault = [{ kind = 'throw', step = 'deduct', order = 'A', nth = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] }]\n";
    let report = shop(failing);
    assert_holds(&report);
    assert_eq!((first(&report).deliveries_ms.len(), deductions(&report)), (10, vec![0, 1]));
    assert_times(&report.orders()[1].deliveries_ms, &[first(&report).parked_ms.unwrap()]);
    assert_eq!(
        deductions(&shop(&format!("{failing}action = [{{ at = '1m', do = 'replay' }}]"))),
        [1, 1]
    );
}

#[test]
fn a_consumer_keeps_its_place_across_a_broker_restart_and_goes_back_to_a_cut() {
    for kind in ["crash", "power-loss", "disk-loss"] {
        let fault =
            format!("fault = [{{ kind = '{kind}', node = 'broker', at = '1s', for = '5s' }}]");
        let report = shop(&format!("stock.queues = 1\norder = [{{}}, {{ at = '2s' }}]\n{fault}"));
        assert_eq!(deductions(&report), [1, 1], "{kind}");
    }
}

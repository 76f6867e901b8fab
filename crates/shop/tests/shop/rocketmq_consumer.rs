//! The stock service on RocketMQ: offsets, retries and dead letters.

use crate::support::{assert_holds, assert_times, broken, first, run};

#[test]
fn seventeen_failures_end_in_the_dead_letter_queue() {
    let report = run("fault = [{ kind = 'throw', step = 'deduct', nth = 'all' }]");
    let order = first(&report);
    let gaps: Vec<_> =
        order.deliveries_ms.windows(2).map(|pair| (pair[1] - pair[0]) / 1_000).collect();
    assert_eq!(
        gaps,
        [10, 30, 60, 120, 180, 240, 300, 360, 420, 480, 540, 600, 1_200, 1_800, 3_600, 7_200]
    );
    assert_times(order.parked_ms.as_slice(), &order.deliveries_ms[16..]);
    assert_holds(&report);
}

#[test]
fn a_crash_before_the_offset_is_committed_repeats_the_work_unless_a_unique_key_stops_it() {
    let fault = "fault = [{ kind = 'crash', node = 'stock', after = 'deduct', for = '5s' }]";
    assert_eq!(broken(&run(fault)), ["no-duplicate A"]);
    let report = run(&format!("stock.dedupe = 'unique-key'\n{fault}"));
    assert_holds(&report);
    assert_times(&first(&report).deliveries_ms, &[70, 5_150]);
}

#[test]
fn a_crash_after_the_offset_is_committed_repeats_nothing() {
    assert_holds(&run("fault = [{ kind = 'crash', node = 'stock', at = '11s', for = '5s' }]"));
}

#[test]
fn the_next_commit_repairs_a_lost_one() {
    let crash_at = |at| {
        format!(
            "fault = [{{ kind = 'drop', message = 'ack' }}, {{ kind = 'crash', node = 'stock', at = '{at}', for = '1s' }}]"
        )
    };
    assert_eq!(broken(&run(&crash_at("12s"))), ["no-duplicate A"]);
    assert_holds(&run(&crash_at("16s")));
}

#[test]
fn a_lost_delivery_is_sent_again_after_thirty_seconds() {
    for fault in [
        "kind = 'drop', message = 'deliver'",
        "kind = 'partition', between = ['broker', 'stock'], for = '5s'",
    ] {
        assert_times(&first(&run(&format!("fault = [{{ {fault} }}]"))).deliveries_ms, &[30_000]);
    }
}

#[test]
fn a_simultaneous_copy_waits_on_the_unique_key_and_then_fails() {
    let report =
        run("stock.dedupe = 'unique-key'\nfault = [{ kind = 'duplicate', message = 'deliver' }]");
    assert_holds(&report);
    assert_eq!(first(&report).deliveries_ms.len(), 2);
}

#[test]
fn a_message_id_stops_the_brokers_copies_but_not_the_applications() {
    let by = |key| format!("stock = {{ dedupe = 'unique-key', dedupe_by = '{key}' }}\n");
    assert_holds(&run(&(by("message-id") + "fault = [{ kind = 'duplicate', message = 'end' }]")));
    assert_eq!(
        broken(&run(&(by("message-id") + "order = [{ resend_at = '5s' }]"))),
        ["no-duplicate A"]
    );
    assert_holds(&run(&(by("order-id") + "order = [{ resend_at = '5s' }]")));
}

#[test]
fn the_other_instance_takes_over_the_queues_of_one_that_died() {
    let report = run("stock.instances = 2\norder = [{ count = 8 }]\n\
         fault = [{ kind = 'crash', node = 'stock-2', at = '1.5s' }]");
    assert_holds(&report);
    assert!(report.orders().iter().all(|order| order.deductions == 1));
}

#[test]
fn an_order_that_finds_no_stock_is_parked() {
    let report = run("stock = { units = 1, max_retries = 1 }\norder = [{ count = 2 }]");
    assert_holds(&report);
    assert_times(report.orders()[1].parked_ms.as_slice(), &[11_250]);
}

#[test]
fn a_consumer_that_dies_with_its_heartbeat_in_flight_gets_its_queues_back() {
    let faults = "fault = [{ kind = 'crash', node = 'broker', after = 'half', for = '5s' }, \
                  { kind = 'crash', node = 'stock', at = '5201ms', for = '5s' }]";
    assert_holds(&run(faults));
}

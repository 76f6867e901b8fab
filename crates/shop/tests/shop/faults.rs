//! The kernel's rules for faults, whatever they target.

use halfwheel_shop::Run;
use halfwheel_sim::kernel::{Ending, FaultEffect};
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind};
use halfwheel_sim::trace::EventDetail;

use crate::support::{assert_holds, assert_times, broken, first, read, run};

#[test]
fn delays_add_and_a_drop_beats_them() {
    let delays =
        "{ kind = 'delay', message = 'end', by = '2s' }, { kind = 'delay', message = 'end' }";
    assert_times(&first(&run(&format!("fault = [{delays}]"))).deliveries_ms, &[7_000]);
    let dropped = run(&format!("fault = [{delays}, {{ kind = 'drop', message = 'end' }}]"));
    assert_times(&first(&dropped).deliveries_ms, &[30_000]);
}

#[test]
fn nth_counts_matching_sends() {
    let report =
        run("order = [{ count = 3 }]\nfault = [{ kind = 'drop', message = 'end', nth = [1, 3] }]");
    assert_eq!(
        report.orders().iter().map(|order| order.checks_ms.len()).collect::<Vec<_>>(),
        [1, 0, 1]
    );
}

#[test]
fn a_fault_that_never_fires_is_reported() {
    let text = "fault = [{ kind = 'drop', message = 'check' }, { kind = 'slow', step = 'deduct' }, { kind = 'crash', node = 'redis' }]";
    assert_eq!(halfwheel_shop::report(&read(text)).unused_faults, [0, 2]);
}

#[test]
fn a_crash_or_a_partition_rolls_back_the_open_transaction() {
    for fault in [
        "kind = 'crash', node = 'orders'",
        "kind = 'crash', node = 'orders-db'",
        "kind = 'partition', between = ['orders', 'orders-db']",
    ] {
        let report = run(&format!(
            "order = [{{ takes = '5s' }}]\nfault = [{{ {fault}, at = '1s', for = '1s' }}]"
        ));
        assert_holds(&report);
        assert_eq!(first(&report).status, "absent", "{fault}");
    }
}

#[test]
fn a_crash_after_a_message_comes_after_an_immediate_reply_and_before_one_that_needs_work() {
    let broker = run("fault = [{ kind = 'crash', node = 'broker', after = 'half' }]");
    assert_eq!(
        first(&broker).answered_ms,
        first(&run("")).answered_ms,
        "the half was acknowledged"
    );
    let stock = run("fault = [{ kind = 'crash', node = 'stock', after = 'deliver', for = '5s' }]");
    assert!(
        first(&stock).deducted_ms > Some(5_000),
        "the delivery was not, so it came again after the restart"
    );
}

/// On waking, the consumer starts a poll, ends it with the waiting copy and starts its listener,
/// all in one instant.
#[test]
fn a_late_reply_does_not_reach_a_routine_that_starts_in_the_same_instant() {
    let report = run("publish = 'kafka-transaction'
        stock = { dedupe = 'unique-key', isolation = 'read-committed' }
        fault = [
          { kind = 'duplicate', message = 'deliver', by = '5s' },
          { kind = 'pause', node = 'stock', after = 'deduct', for = '90s' },
        ]");
    assert_holds(&report);
    assert_eq!(first(&report).deductions, 1);
}

#[test]
fn a_service_paused_for_good_keeps_its_lock() {
    let report =
        run("order = [{ takes = '5s' }]\nfault = [{ kind = 'pause', node = 'orders', at = '1s' }]");
    assert_eq!(broken(&report), ["nothing-stuck A"]);
}

#[test]
fn with_no_instance_up_the_order_is_never_placed() {
    let report = run("order = [{ at = '2s' }]\n\
         fault = [{ kind = 'crash', node = 'orders', at = '1s', for = '5s' }]");
    assert_eq!((first(&report).status, first(&report).checks_ms.len()), ("absent", 0));
}

#[test]
fn a_producer_clock_that_is_ahead_brings_the_check_forward() {
    let shop = |by| {
        format!(
            "order = [{{ at = '27s' }}]\nfault = [{{ kind = 'drop', message = 'end' }}, {{ kind = 'clock', node = 'orders', by = '{by}' }}]"
        )
    };
    assert_times(&first(&run(&shop("0s"))).checks_ms, &[60_000]);
    assert_times(&first(&run(&shop("1m"))).checks_ms, &[30_000]);
}

#[test]
fn until_leaves_the_end_unchecked() {
    let report = run("until = '10s'\nfault = [{ kind = 'drop', message = 'end' }]");
    assert_eq!((report.ending, report.end_ms, broken(&report).len()), (Ending::Until, 10_000, 0));
}

#[test]
fn payment_is_refused_before_the_row_commits() {
    let status =
        |pay_at| first(&run(&format!("order = [{{ takes = '2s', pay_at = '{pay_at}' }}]"))).status;
    assert_eq!((status("1s"), status("3s")), ("unpaid", "paid"));
}

#[test]
fn a_fault_written_for_any_fault_point_fires() {
    let run =
        Run::new(&read("order = [{ count = 2 }]\nfault = [{ kind = 'drop', message = 'end' }]"));
    for (fault_point, id) in run.fault_points.iter().zip(0..) {
        for &kind in FaultKind::ALL.iter().filter(|kind| fault_point.admits(**kind, run.cast())) {
            let mut scenario = run.scenario().clone();
            scenario.entries_mut(&FAULTS).push(run.fault_at(id, FaultEffect::new(kind)));
            assert!(!halfwheel_shop::report(&scenario).unused_faults.contains(&1), "{scenario:?}");
        }
    }
}

#[test]
fn a_broken_promise_is_explained_by_the_fault_and_the_check_that_caused_it() {
    let run = Run::new(&read(
        "orders.check = 'always-rollback'\nfault = [{ kind = 'drop', message = 'end' }]",
    ));
    let breach =
        run.events.iter().position(|event| matches!(event.what, EventDetail::Broken(_))).unwrap();
    let keys: Vec<_> =
        run.explain(breach as u32).iter().map(|id| run.event(*id).key.unwrap_or("-")).collect();
    assert_eq!(
        keys,
        [
            "half.sent",
            "local.committed",
            "end.commit",
            "-",
            "rocketmq.check",
            "check.blind-rollback",
            "-"
        ]
    );
}

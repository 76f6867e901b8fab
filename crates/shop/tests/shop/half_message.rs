//! The half message, and each way to write its listener.

use crate::support::{assert_holds, assert_times, broken, first, run};

const END_DROPPED: &str = r#"fault = [{ kind = "drop", message = "end" }]"#;

#[test]
fn an_empty_file_places_one_order_and_deducts_it_once() {
    let report = run("");
    assert_holds(&report);
    assert_eq!((first(&report).status, first(&report).deductions), ("unpaid", 1));
    assert_eq!(first(&report).checks_ms, [0; 0]);
}

#[test]
fn the_report_has_the_fields_of_the_contract() {
    let report = run(&format!(
        "orders.check = 'row-or-rollback'\norder = [{{ at = '10s', takes = '40s' }}]\n{END_DROPPED}"
    ));
    let json: serde_json::Value = serde_json::from_str(&report.to_json()).unwrap();
    assert_eq!(
        (&json["format"], &json["finished"], &json["end_ms"]),
        (&1.into(), &true.into(), &60_000.into())
    );
    assert_eq!(
        json["broken"],
        serde_json::json!([{ "promise": "no-loss", "order": "A", "at_ms": 60_000 }])
    );
    assert_eq!(json["orders"][0]["checks_ms"], serde_json::json!([30_000]));
}

#[test]
fn a_lost_commit_is_rescued_only_by_a_check_that_can_say_commit() {
    for (policy, deliveries, checks) in [
        ("row-or-unknown", 1, 1),
        ("row-or-rollback", 1, 1),
        ("fence-row", 1, 1),
        ("always-commit", 1, 1),
        ("always-rollback", 0, 1),
        ("always-unknown", 0, 15),
    ] {
        let report =
            run(&format!("broker = 'rocketmq-4'\norders.check = '{policy}'\n{END_DROPPED}"));
        assert_times(&first(&report).deliveries_ms, &[60_000][..deliveries]);
        assert_eq!(
            (first(&report).checks_ms.len(), report.broken.len()),
            (checks, 1 - deliveries),
            "{policy}"
        );
    }
}

#[test]
fn always_commit_makes_a_ghost_of_a_rollback_that_was_not_heard() {
    let shop = format!("order = [{{ local = 'rollback' }}]\n{END_DROPPED}");
    assert_eq!(broken(&run(&format!("orders.check = 'always-commit'\n{shop}"))), ["no-ghost A"]);
    assert_holds(&run(&shop));
}

#[test]
fn answering_before_the_commit_makes_a_ghost_when_the_commit_fails() {
    let fault = "fault = [{ kind = 'throw', step = 'local-commit' }]";
    assert_eq!(broken(&run(&format!("orders.answer = 'before-commit'\n{fault}"))), ["no-ghost A"]);
    assert_holds(&run(fault));
}

#[test]
fn the_fence_row_waits_for_a_slow_transaction_where_no_row_means_rollback_loses_it() {
    let shop = format!("order = [{{ at = '10s', takes = '40s' }}]\n{END_DROPPED}");
    assert_eq!(broken(&run(&format!("orders.check = 'row-or-rollback'\n{shop}"))), ["no-loss A"]);
    let fenced = run(&format!("orders.check = 'fence-row'\n{shop}"));
    assert_holds(&fenced);
    assert_times(&first(&fenced).deliveries_ms, &[50_000]);
}

#[test]
fn the_fence_row_shuts_out_a_transaction_that_starts_after_the_check() {
    let report = run("orders.check = 'fence-row'\n\
         fault = [{ kind = 'slow', step = 'insert-order', by = '40s' }]");
    assert_holds(&report);
    assert_eq!(first(&report).status, "absent");
}

#[test]
fn a_check_that_reaches_a_stranger_loses_the_order() {
    let shop = |group| {
        format!("orders = {{ check = 'row-or-rollback', stranger = '{group}' }}\n{END_DROPPED}")
    };
    assert_eq!(broken(&run(&shop("same-group"))), ["no-loss A"]);
    assert_holds(&run(&shop("own-group")));
}

#[test]
fn another_instance_answers_for_a_producer_that_died() {
    let report = run("orders.instances = 2\n\
         fault = [{ kind = 'crash', node = 'orders', after = 'local-commit' }]");
    assert_holds(&report);
    assert_times(&first(&report).deliveries_ms, &[30_000]);
}

#[test]
fn a_paused_producer_is_asked_until_it_expires_and_answers_every_check_when_it_wakes() {
    let report =
        run("fault = [{ kind = 'pause', node = 'orders', after = 'local-commit', for = '200s' }]");
    assert_eq!(first(&report).checks_ms.len(), 7);
    // Deliveries follow the producer's own END, the four checks sent until the producer expired at
    // 120 s, and the check at 210 s.
    assert_eq!(first(&report).deliveries_ms.len(), 6);
}

#[test]
fn a_half_whose_ack_is_lost_has_no_order_and_is_discarded() {
    let report = run("fault = [{ kind = 'drop', message = 'half-ack' }]");
    assert_holds(&report);
    assert_eq!((first(&report).status, first(&report).discarded_ms), ("absent", Some(480_000)));
}

#[test]
fn a_power_loss_takes_the_unflushed_half_but_a_crash_does_not() {
    let shop = |flush, kind| {
        format!(
            "rocketmq.flush = '{flush}'\norder = [{{ takes = '2s' }}]
             fault = [{{ kind = '{kind}', node = 'broker', at = '1s', for = '5s' }}]"
        )
    };
    assert_eq!(broken(&run(&shop("async", "power-loss"))), ["no-loss A"]);
    assert_holds(&run(&shop("sync", "power-loss")));
    assert_holds(&run(&shop("async", "crash")));
    assert_eq!(broken(&run(&shop("sync", "disk-loss"))), ["no-loss A"]);
}

#[test]
fn an_operator_can_put_a_discarded_half_back() {
    let report = run("action = [{ at = '21m', do = 'replay' }]
        fault = [{ kind = 'crash', node = 'orders', after = 'local-commit', for = '20m' }]");
    assert_holds(&report);
    assert_eq!(first(&report).discarded_ms, Some(480_000));
}

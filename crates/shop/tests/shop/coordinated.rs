//! 2PC, TCC and Saga.

use halfwheel_shop::Report;

use crate::support::{assert_holds, assert_times, broken, first, run};

fn with(design: &str, rest: &str) -> Report {
    run(&format!("publish = '{design}'\n{rest}"))
}

fn outcome(report: &Report) -> Vec<(&'static str, i64)> {
    report.orders().iter().map(|order| (order.status, order.deductions)).collect()
}

const DONE: (&str, i64) = ("unpaid", 1);
const UNDONE: (&str, i64) = ("absent", 0);

/// Asserts that the faults break these promises, and that with the fence they end in `fenced`
/// instead.
#[track_caller]
fn assert_fence_fixes(design: &str, rest: &str, promises: &[&str], fenced: (&str, i64)) {
    assert_eq!(broken(&with(design, rest)), promises);
    let report = with(design, &format!("{design}.fence = true\n{rest}"));
    assert_holds(&report);
    assert_eq!(outcome(&report), [fenced]);
}

#[test]
fn each_design_does_all_of_an_order_or_none() {
    let shop = "stock.units = 1\norder = [{ local = 'throw' }, { at = '1s' }, { at = '2s' }]";
    for design in ["2pc", "tcc", "saga"] {
        let report = with(design, shop);
        assert_holds(&report);
        assert_eq!(outcome(&report), [UNDONE, DONE, UNDONE], "{design}");
    }
}

#[test]
fn a_commit_that_throws_undoes_the_order_in_each_design() {
    for design in ["2pc", "tcc", "saga"] {
        let report = with(design, "fault = [{ kind = 'throw', step = 'local-commit' }]");
        assert_holds(&report);
        assert_eq!(outcome(&report), [UNDONE], "{design}");
    }
}

#[test]
fn a_restarted_coordinator_carries_out_the_decision_in_its_log() {
    for design in ["2pc", "tcc", "saga"] {
        let report = with(
            design,
            "fault = [{ kind = 'crash', node = 'coordinator', after = 'log-decision', for = '1m' }]",
        );
        assert_holds(&report);
        assert_eq!(outcome(&report), [DONE], "{design}");
    }
}

#[test]
fn other_orders_queue_behind_a_prepared_lock_while_the_coordinator_is_down() {
    let report = with(
        "2pc",
        "order = [{}, { at = '1s' }]\n\
         fault = [{ kind = 'crash', node = 'coordinator', after = 'collect-votes', for = '55s' }]",
    );
    assert_holds(&report);
    assert_eq!(outcome(&report), [UNDONE, DONE]);
    assert!(report.orders()[1].deducted_ms > Some(55_000));
}

#[test]
fn a_coordinator_that_never_returns_leaves_the_locks_for_good_only_after_the_votes() {
    let orders = "order = [{}, { at = '1s' }]";
    let late = with(
        "2pc",
        &format!(
            "{orders}\n\
             fault = [{{ kind = 'crash', node = 'coordinator', after = 'collect-votes' }}]"
        ),
    );
    assert_eq!(broken(&late), ["nothing-stuck A", "nothing-stuck B"]);
    let early =
        with("2pc", &format!("{orders}\nfault = [{{ kind = 'crash', node = 'coordinator' }}]"));
    assert_holds(&early);
    assert_eq!(outcome(&early), [UNDONE, UNDONE]);
}

#[test]
fn a_lost_vote_rolls_back_and_a_lost_decision_is_sent_again() {
    let no_vote = with("2pc", "fault = [{ kind = 'drop', message = 'vote' }]");
    assert_holds(&no_vote);
    assert_eq!(outcome(&no_vote), [UNDONE]);
    let untold = with("2pc", "fault = [{ kind = 'drop', message = 'decision', to = 'stock' }]");
    assert_holds(&untold);
    assert_times(first(&untold).deducted_ms.as_slice(), &[5_150]);
}

#[test]
fn a_prepared_branch_outlives_its_service_its_database_and_the_coordinators_memory() {
    let report = with(
        "2pc",
        "fault = [{ kind = 'crash', node = 'coordinator', after = 'collect-votes', for = '20s' },
                  { kind = 'crash', node = 'orders', at = '1s', for = '1s' },
                  { kind = 'crash', node = 'stock', at = '1s', for = '1s' },
                  { kind = 'crash', node = 'stock-db', at = '1s', for = '5s' }]",
    );
    assert_holds(&report);
    assert_eq!(outcome(&report), [UNDONE]);
    assert!(report.end_ms > 20_000);
}

#[test]
fn a_coordinator_that_loses_its_log_breaks_atomicity() {
    let faults = "fault = [{ kind = 'drop', message = 'decision', to = 'stock' },
                           { kind = 'disk-loss', node = 'coordinator', at = '1s', for = '1s' }]";
    assert_eq!(broken(&with("2pc", faults)), ["no-loss A"]);
}

#[test]
fn a_try_that_its_cancel_overtakes_stays_reserved_unless_the_fence_refuses_it() {
    for branch in ["stock", "orders"] {
        let late =
            format!("fault = [{{ kind = 'delay', message = 'try', to = '{branch}', by = '10s' }}]");
        assert_fence_fixes("tcc", &late, &["nothing-stuck A"], UNDONE);
    }
}

#[test]
fn the_fence_makes_a_cancel_wait_for_a_try_that_is_still_running() {
    assert_fence_fixes("tcc", "order = [{ takes = '8s' }]", &["nothing-stuck A"], UNDONE);
}

#[test]
fn an_empty_rollback_gives_back_what_was_never_taken_if_it_does_not_look() {
    for (design, message) in [("tcc", "try"), ("saga", "action")] {
        let lost = format!("fault = [{{ kind = 'drop', message = '{message}', to = 'stock' }}]");
        assert_holds(&with(design, &lost));
        assert_fence_fixes(
            design,
            &format!("{design}.undo = 'blind'\n{lost}"),
            &["no-surplus A"],
            UNDONE,
        );
    }
}

#[test]
fn a_try_that_finds_no_stock_leaves_no_fence_row() {
    assert_fence_fixes("tcc", "tcc.undo = 'blind'\nstock.units = 0", &["no-surplus A"], UNDONE);
}

#[test]
fn a_repeated_confirm_deducts_twice_without_the_fence() {
    for fault in [
        "kind = 'drop', message = 'confirm-ack', nth = 2",
        "kind = 'duplicate', message = 'confirm', to = 'stock'",
    ] {
        assert_fence_fixes("tcc", &format!("fault = [{{ {fault} }}]"), &["no-duplicate A"], DONE);
    }
}

#[test]
fn a_confirm_that_throws_is_repeated_and_never_turned_into_a_cancel() {
    let report = with(
        "tcc",
        "tcc.fence = true\nfault = [{ kind = 'throw', step = 'deduct', nth = [1, 2] }]",
    );
    assert_holds(&report);
    assert_times(first(&report).deducted_ms.as_slice(), &[10_150]);
}

#[test]
fn a_reservation_blocks_no_other_order_while_the_coordinator_waits() {
    let report = with(
        "tcc",
        "order = [{}, { at = '1s' }]\n\
         fault = [{ kind = 'drop', message = 'try-ack', order = 'A', nth = 2 }]",
    );
    assert_holds(&report);
    assert_eq!(outcome(&report), [UNDONE, DONE]);
    assert_times(report.orders()[1].deducted_ms.as_slice(), &[1_150]);
}

#[test]
fn a_saga_compensates_a_step_whose_answer_was_lost() {
    let report = with("saga", "fault = [{ kind = 'drop', message = 'action-ack', nth = 2 }]");
    assert_holds(&report);
    assert_eq!(outcome(&report), [UNDONE]);
    assert!(first(&report).deducted_ms.is_some());
}

#[test]
fn a_saga_step_that_comes_late_or_twice_needs_the_fence() {
    let fault = |kind, to| {
        format!("fault = [{{ kind = '{kind}', message = 'action', to = '{to}', by = '10s' }}]")
    };
    assert_fence_fixes("saga", &fault("delay", "stock"), &["no-ghost A"], UNDONE);
    assert_fence_fixes("saga", &fault("delay", "orders"), &["no-loss A"], UNDONE);
    assert_fence_fixes("saga", &fault("duplicate", "stock"), &["no-duplicate A"], DONE);
}

#[test]
fn a_customer_can_pay_for_an_order_that_the_saga_undoes_unless_it_is_pending() {
    let shop = "stock = { units = 0, takes = '3s' }\norder = [{ pay_at = '2s' }]";
    assert_eq!(broken(&with("saga", shop)), ["paid-kept A"]);
    assert_holds(&with("saga", &format!("saga.pending = true\n{shop}")));
    assert_eq!(outcome(&with("saga", "saga.pending = true")), [DONE]);
}

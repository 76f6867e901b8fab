//! The designs that write twice, and reconciliation.

use crate::support::{assert_holds, assert_times, broken, first, run};

const DESIGNS: [&str; 3] = ["send-then-write", "write-then-send", "send-inside-transaction"];
const ACK_DROPPED: &str = "fault = [{ kind = 'drop', message = 'send-ack' }]";

#[test]
fn each_two_write_design_works_while_nothing_fails() {
    for design in DESIGNS {
        let report = run(&format!("publish = '{design}'"));
        assert_holds(&report);
        assert_eq!(first(&report).deductions, 1, "{design}");
    }
}

#[test]
fn one_mishap_breaks_each_two_write_design_and_neither_the_outbox_nor_the_half_message() {
    for (design, mishap, promise) in [
        ("send-then-write", "fault = [{ kind = 'throw', step = 'local-commit' }]", "no-ghost A"),
        (
            "send-inside-transaction",
            "fault = [{ kind = 'throw', step = 'local-commit' }]",
            "no-ghost A",
        ),
        ("send-inside-transaction", "order = [{ local = 'rollback' }]", "no-ghost A"),
        ("write-then-send", "order = [{ local = 'commit-then-throw' }]", "no-loss A"),
        (
            "write-then-send",
            "fault = [{ kind = 'crash', node = 'orders', after = 'local-commit', for = '5s' }]",
            "no-loss A",
        ),
    ] {
        assert_eq!(broken(&run(&format!("publish = '{design}'\n{mishap}"))), [promise], "{design}");
        assert_holds(&run(&format!("publish = 'outbox'\n{mishap}")));
        assert_holds(&run(mishap));
    }
}

#[test]
fn a_send_that_timed_out_makes_a_ghost_if_the_order_is_abandoned() {
    for design in ["send-then-write", "send-inside-transaction"] {
        assert_eq!(broken(&run(&format!("publish = '{design}'\n{ACK_DROPPED}"))), ["no-ghost A"]);
    }
}

#[test]
fn a_send_retry_fixes_a_lost_send_and_duplicates_on_a_lost_ack() {
    let shop = "publish = 'write-then-send'\norders.send_retries = 2";
    assert_holds(&run(&format!(
        "{shop}\nfault = [{{ kind = 'drop', message = 'send', nth = [1, 2] }}]"
    )));
    let exhausted =
        run(&format!("{shop}\nfault = [{{ kind = 'drop', message = 'send', nth = [1, 2, 3] }}]"));
    assert_eq!(broken(&exhausted), ["no-loss A"]);
    assert_eq!(broken(&run(&format!("{shop}\n{ACK_DROPPED}"))), ["no-duplicate A"]);
    assert_holds(&run(&format!("{shop}\nstock.dedupe = 'unique-key'\n{ACK_DROPPED}")));
}

#[test]
fn every_design_answers_the_customer_whether_the_order_commits_or_not() {
    for design in DESIGNS.iter().chain(&["outbox", "half-message", "2pc", "tcc", "saga", "none"]) {
        let report = run(&format!(
            "publish = '{design}'\norder = [{{}}, {{ at = '1s', local = 'rollback' }}]"
        ));
        let answers: Vec<_> =
            report.orders().iter().filter_map(|order| order.answered_ms).collect();
        assert_times(&answers, &[100, 1_100]);
    }
}

#[test]
fn reconciliation_sends_again_only_the_order_that_was_lost() {
    let shop = "publish = 'write-then-send'\norder = [{}, {}]\n\
        fault = [{ kind = 'drop', message = 'send', order = 'A' }]";
    assert_eq!(broken(&run(shop)), ["no-loss A"]);
    let report = run(&format!("reconcile.every = '1m'\n{shop}"));
    assert_holds(&report);
    assert_times(&first(&report).deliveries_ms, &[60_000]);
    assert_eq!(report.orders()[1].deliveries_ms.len(), 1);
}

#[test]
fn reconciliation_does_not_fix_a_ghost() {
    let report = run(
        "publish = 'send-then-write'\nreconcile.every = '1m'\norder = [{ local = 'rollback' }]",
    );
    assert_eq!(broken(&report), ["no-ghost A"]);
}

#[test]
fn reconciling_a_message_that_is_only_late_duplicates_it() {
    let shop = "publish = 'write-then-send'\nreconcile.every = '1m'\norder = [{ at = '55s' }]
                fault = [{ kind = 'delay', message = 'send', by = '10s' }]";
    assert_eq!(broken(&run(shop)), ["no-duplicate A"]);
    assert_holds(&run(&format!("reconcile.older_than = '30s'\n{shop}")));
    assert_holds(&run(&format!("stock.dedupe = 'unique-key'\n{shop}")));
}

#[test]
fn a_log_row_outside_the_transaction_makes_the_check_commit_a_ghost() {
    for mishap in [
        "order = [{ local = 'throw' }]",
        "fault = [{ kind = 'crash', node = 'orders', at = '40ms', for = '5s' }]",
    ] {
        assert_eq!(
            broken(&run(&format!("orders.log = 'no-transaction'\n{mishap}"))),
            ["no-ghost A"]
        );
        assert_holds(&run(&format!("orders.log = 'same-transaction'\n{mishap}")));
    }
    let rescued =
        run("orders.log = 'same-transaction'\nfault = [{ kind = 'drop', message = 'end' }]");
    assert_eq!(first(&rescued).deductions, 1);
}

use halfwheel_shop::Report;

use super::wait;
use crate::support::{assert_holds, broken, first};

fn race(guard: &str, order: &str, rest: &str) -> Report {
    wait("wheel", "45s", &format!("timeouts.guard = '{guard}'\norder = [{{ {order} }}]\n{rest}"))
}

#[test]
fn only_an_unguarded_cancel_overwrites_an_earlier_payment() {
    assert_holds(&race("conditional-update", "pay_at = '10s'", ""));
    assert_holds(&race("look-then-write", "pay_at = '10s'", ""));
    assert_eq!(broken(&race("none", "pay_at = '10s'", "")), ["paid-kept A"]);
}

#[test]
fn a_payment_between_the_look_and_the_write_is_overwritten() {
    let slow = "fault = [{ kind = 'slow', step = 'cancel-order' }]";
    assert_eq!(broken(&race("look-then-write", "pay_at = '47s'", slow)), ["paid-kept A"]);
    assert_eq!(first(&race("conditional-update", "pay_at = '47s'", slow)).status, "paid");
}

#[test]
fn a_cancel_waits_for_an_open_payment_and_only_the_conditional_one_looks_again() {
    let open = "pay_at = '44s', pay_takes = '3s'";
    assert_eq!(first(&race("conditional-update", open, "")).status, "paid");
    assert_eq!(broken(&race("look-then-write", open, "")), ["paid-kept A"]);
}

#[test]
fn payment_is_refused_once_the_order_is_cancelled() {
    let report = race("conditional-update", "pay_at = '46s'", "");
    assert_holds(&report);
    assert_eq!(first(&report).status, "cancelled");
}

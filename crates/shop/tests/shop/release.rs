//! A cancelled order gives its stock back.

use halfwheel_shop::settings::shop::{Delay, Publish};
use halfwheel_shop::{Report, language, report};

use crate::support::{assert_holds, broken, first, run};

const SHOP: &str = "delay = 'wheel'\ntimeouts.after = '10s'\n";

fn shop(text: &str) -> Report {
    run(&format!("{SHOP}{text}"))
}

fn deducted_and_returned(report: &Report) -> (i64, i64) {
    (first(report).deductions, first(report).returns)
}

#[test]
fn every_design_and_delay_gives_the_last_unit_to_the_next_buyer() {
    let mut checked = 0;
    for publish in Publish::ALL.iter().filter(|publish| **publish != Publish::None) {
        for delay in Delay::ALL.iter().filter(|delay| **delay != Delay::None) {
            let text = format!(
                "publish = '{}'\ndelay = '{}'\nstock.units = 1\n\
                 order = [{{}}, {{ at = '1h', pay_at = '61m' }}]",
                publish.name(),
                delay.name()
            );
            let Ok(scenario) = language::read(&text) else { continue };
            let report = report(&scenario);
            assert_holds(&report);
            let counts: Vec<_> =
                report.orders().iter().map(|order| (order.deductions, order.returns)).collect();
            assert_eq!(counts, [(1, 1), (1, 0)], "{text}");
            checked += 1;
        }
    }
    assert!(checked >= 80, "only {checked} shops were run");
}

#[test]
fn with_no_release_the_stock_stays_sold() {
    let report = shop("timeouts.release = 'never'");
    assert_eq!(
        (deducted_and_returned(&report), broken(&report)),
        ((1, 0), vec!["stock-returned A".into()])
    );
}

#[test]
fn a_lost_release_is_sent_again_unless_it_is_sent_once() {
    let lost = "fault = [{ kind = 'drop', message = 'release' }]\n";
    assert_holds(&shop(lost));
    assert_eq!(broken(&shop(&format!("{lost}timeouts.release = 'once'"))), ["stock-returned A"]);
}

#[test]
fn a_recorded_release_outlives_a_crash_after_the_cancellation() {
    let crash =
        "fault = [{ kind = 'crash', node = 'timeouts', after = 'cancel-order', for = '5s' }]\n";
    assert_eq!(deducted_and_returned(&shop(crash)), (1, 1));
    assert_eq!(deducted_and_returned(&shop(&format!("{crash}timeouts.release = 'once'"))), (1, 0));
}

#[test]
fn a_release_that_comes_twice_gives_back_once() {
    for fault in
        ["kind = 'duplicate', message = 'release'", "kind = 'drop', message = 'release-ack'"]
    {
        let report = shop(&format!("fault = [{{ {fault} }}]"));
        assert_holds(&report);
        assert_eq!(deducted_and_returned(&report), (1, 1));
    }
}

#[test]
fn a_release_that_overtakes_its_deduction_stops_it() {
    let report = shop("fault = [{ kind = 'delay', message = 'deliver', by = '20s' }]");
    assert_holds(&report);
    assert_eq!(deducted_and_returned(&report), (0, 0));
}

#[test]
fn both_deductions_of_a_duplicate_are_given_back() {
    let report = shop("fault = [{ kind = 'duplicate', message = 'deliver', by = '1s' }]");
    assert_eq!(
        (deducted_and_returned(&report), broken(&report)),
        ((2, 2), vec!["no-duplicate A".into()])
    );
}

#[test]
fn only_a_payment_after_the_cancellation_owes_a_refund() {
    let [in_time, late] = ["9s", "12s"].map(|at| shop(&format!("order = [{{ pay_at = '{at}' }}]")));
    assert_holds(&late);
    assert_eq!((first(&in_time).refund_due, deducted_and_returned(&in_time)), (false, (1, 0)));
    assert_eq!((first(&late).refund_due, deducted_and_returned(&late)), (true, (1, 1)));
}

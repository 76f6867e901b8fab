//! Claims, and whether a learner's attempt meets a goal.

use halfwheel_shop::goal::claim::{Facts, Meaningless};
use halfwheel_shop::goal::{Goal, Judgement, Lever};
use halfwheel_shop::report;

use crate::support::read;

const GIVEN: &str = "publish = 'write-then-send'\n";

fn judge(goal: &Goal, more: &str) -> Judgement {
    let attempt = read(&format!("{GIVEN}{more}"));
    Goal::read(&goal.write()).judge(&read(GIVEN), &attempt, &report(&attempt))
}

#[test]
fn claims_compare_counts_times_and_lists() {
    let facts = Facts::of(&report(&read("order = [{ takes = '40s' }]")));
    let true_claims = [
        "A.deductions = 2 and broken = no-duplicate",
        "A.checks_ms ~ 30s, 61s",
        "orders.0.checks_ms.count > 1",
        "A.deliveries_ms.last < 62s",
        "A.discarded_ms = none",
        "A.deliveries_ms.2 = none",
        "broken lacks no-loss, no-ghost",
        "A.status != paid",
    ];
    for claim in true_claims {
        assert_eq!(facts.support(claim), Ok(true), "{claim}");
    }
    for claim in
        ["A.deliveries_ms.0 = 40s", "A.checks_ms ~ 30s", "A.discarded_ms < 1h", "broken = none"]
    {
        assert_eq!(facts.support(claim), Ok(false), "{claim}");
    }
    for claim in ["A.deduction = none", "B.status = none", "A.status"] {
        assert_eq!(facts.support(claim), Err(Meaningless(claim)));
    }
}

#[test]
fn any_break_within_the_rules_passes() {
    let goal = Goal { claim: "broken has no-loss".into(), faults: 1, ..Goal::default() };
    let crash = "kind = 'crash', node = 'orders', after = 'local-commit'";
    let cases = [
        (String::new(), Judgement::NotYet),
        ("fault = [{ kind = 'drop', message = 'send' }]".into(), Judgement::Met),
        (format!("latency = '5ms'\nfault = [{{ {crash}, for = '7s' }}]"), Judgement::Met),
        (format!("fault = [{{ {crash} }}]"), Judgement::FaultTooLong),
        (
            "fault = [{ kind = 'drop', message = 'send', nth = 'all' }]".into(),
            Judgement::TooManyFaults,
        ),
        (
            "fault = [{ kind = 'disk-loss', node = 'broker', for = '5s' }]".into(),
            Judgement::WrongKindOfFault,
        ),
        ("stock.units = 0".into(), Judgement::ChangedTooMuch),
        ("order = [{ id = 'B' }]".into(), Judgement::ChangedTooMuch),
    ];
    for (attempt, expected) in cases {
        assert_eq!(judge(&goal, &attempt), expected, "{attempt}");
    }
}

#[test]
fn a_lever_allows_only_its_own_values() {
    let levers = Lever::read("stock.takes=50ms,2s").into_iter().collect();
    let goal = Goal { claim: "A.deducted_ms > 1s".into(), levers, ..Goal::default() };
    assert_eq!(judge(&goal, "stock.takes = '2000ms'"), Judgement::Met);
    assert_eq!(judge(&goal, "stock.takes = '3s'"), Judgement::ChangedTooMuch);
}

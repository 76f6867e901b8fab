use halfwheel_shop::{language, search};
use halfwheel_sim::kernel::Ending;
use halfwheel_sim::search::Verdict;

use super::with_code;
use crate::support::read;

/// The text key and the line of what stops a run.
fn refusal(code: &str) -> (&'static str, u32) {
    let report = halfwheel_shop::report(&read(&with_code(code, "")));
    assert_eq!(report.ending, Ending::Refused);
    let mistake = report.refusal.unwrap();
    (mistake.text().0, mistake.line)
}

#[test]
fn code_that_passes_a_limit_as_it_runs_is_refused_at_its_line() {
    let in_listener =
        |body: &str| refusal(&format!("void onMessage(Order order) {{\n{body}\n}}")).1;
    assert_eq!(in_listener("while (true) log.info(\"spin\");"), 2);
    assert_eq!(in_listener("onMessage(order);"), 2);
    assert_eq!(in_listener("String s = \"x\"; while (true) s += s;"), 2);
    assert_eq!(
        refusal("void onMessage(Order order) { stockMapper.deduct(\"sku-1\"); }"),
        ("mistake.no-such-order", 1)
    );
    let long_key = "void onMessage(Order order) { redisTemplate.hasKey(\"k\".repeat(5000)); }";
    assert_eq!(refusal(long_key), ("mistake.long-value", 1));
}

#[test]
fn threads_that_would_hold_up_time_are_refused() {
    let sleeps = "void onMessage(Order order) throws Exception { while (true) Thread.sleep(0); }";
    let starts =
        "void onMessage(Order order) { CompletableFuture.runAsync(() -> onMessage(order)); }";
    assert_eq!([refusal(sleeps).0, refusal(starts).0], ["mistake.spins"; 2]);
    let floods =
        "void onMessage(Order order) { while (true) new Thread(() -> onMessage(order)).start(); }";
    assert_eq!(refusal(floods).0, "mistake.spins");
}

#[test]
fn a_guarantee_that_never_returns_is_refused_and_not_taken_to_hold() {
    assert_eq!(refusal("@Guarantee\nboolean endless(String id) {\nwhile (true) {}\n}").1, 3);
}

#[test]
fn a_search_that_meets_a_refusal_only_under_a_fault_does_not_say_that_anything_holds() {
    let code = "
void onMessage(Order order) {
    try {
        stockMapper.deduct(order.getId());
    } catch (RuntimeException e) {
        while (true) {}
    }
}";
    let mut search = search::start(&read(&with_code(code, "")), 1);
    while !search.is_over() {
        search.advance(u32::MAX);
    }
    assert!(search.report().promises.iter().all(|(_, verdict)| *verdict != Verdict::Holds));
}

#[test]
fn there_are_at_most_four_guarantees() {
    let code = |count| {
        (0..count)
            .map(|n| format!("@Guarantee boolean g{n}(String id) {{ return true; }}\n"))
            .collect::<String>()
    };
    assert!(language::read(&with_code(&code(4), "")).is_ok());
    let problem = language::read(&with_code(&code(5), "")).unwrap_err();
    assert_eq!((problem.key, problem.code_line), ("problem.too-many-guarantees", Some(5)));
}

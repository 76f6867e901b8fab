//! Each limit refuses what is over it, and lets pass what is under it.

use halfwheel_java::{Reason, Stop, limits};

use crate::run;

fn refusal(source: &str) -> Option<Reason> {
    match run(source) {
        Stop::Refused(problem) => Some(problem.reason),
        stop => {
            assert!(matches!(stop, Stop::Returned(_)), "{stop:?}");
            None
        }
    }
}

fn refusal_of_body(body: &str) -> Option<Reason> {
    refusal(&format!(
        "static List<Object> kept = new ArrayList<>(); static void run() {{ {body} }}"
    ))
}

#[test]
fn source() {
    let of_length = |bytes: usize| format!("static void run() {{}}{}", " ".repeat(bytes - 20));
    assert_eq!(refusal(&of_length(limits::SOURCE_BYTES)), None);
    assert_eq!(refusal(&of_length(limits::SOURCE_BYTES + 1)), Some(Reason::TooLong));
}

#[test]
fn nesting() {
    let nested = |levels| format!("int a = {}1{};", "(".repeat(levels), ")".repeat(levels));
    assert_eq!(refusal_of_body(&nested(limits::DEPTH - 1)), None);
    assert_eq!(refusal_of_body(&nested(limits::DEPTH)), Some(Reason::TooDeep));
    let chains = [
        format!("int a = 1{};", " + 1".repeat(9_000)),
        format!("int a = {}1;", "- ".repeat(9_000)),
        format!("\"a\"{};", ".trim()".repeat(9_000)),
        format!("{}{{}}", "if (true) {} else ".repeat(3_000)),
    ];
    for chain in chains {
        assert_eq!(refusal_of_body(&chain), Some(Reason::TooDeep));
    }
}

#[test]
fn a_circle_of_supertypes() {
    let source = "static void run() {} class A extends B {} class B extends A {}";
    assert_eq!(refusal(source), Some(Reason::TooDeep));
}

#[test]
fn call_depth() {
    let recursing = |depth| {
        format!(
            "static void run() {{ f({depth}); }} static void f(int n) {{ if (n > 1) f(n - 1); }}"
        )
    };
    assert_eq!(refusal(&recursing(limits::DEPTH - 1)), None);
    assert_eq!(refusal(&recursing(limits::DEPTH + 1)), Some(Reason::CallsTooDeep));
    assert_eq!(refusal_of_body("kept.add(kept); kept.toString();"), Some(Reason::CallsTooDeep));
}

#[test]
fn instructions_between_two_stops() {
    let counting = "for (int i = 0; i < 5_000; i++) {}";
    assert_eq!(refusal_of_body(&format!("{counting} Thread.sleep(1);").repeat(9)), None);
    let endless = [
        &counting.repeat(9),
        "while (true) { try { throw new Error(); } catch (Throwable e) {} }",
        "IntStream.range(0, 2_000_000_000).count();",
        "String text = \"中\".repeat(100_000); while (true) text.charAt(9);",
        "while (true) { int[] garbage = new int[50_000]; }",
    ];
    for body in endless {
        assert_eq!(refusal_of_body(body), Some(Reason::TooManyInstructions), "{body}");
    }
}

#[test]
fn heap() {
    assert_eq!(
        refusal_of_body(
            "for (int i = 0; i < 99; i++) { kept.clear(); kept.add(new int[20_000]); Thread.sleep(1); }"
        ),
        None
    );
    let growing = [
        "String text = \"a\"; while (true) text += text;",
        "long[][] grid = new long[9_000][9_000];",
        "kept.add(0); while (true) { kept.set(0, new int[50_000]); Thread.sleep(1); }",
        "int[] cells = new int[Integer.MAX_VALUE];",
        "while (true) { kept.add(new int[1_000]); Thread.sleep(1); }",
        "List<Object> own = new ArrayList<>(); while (true) { own.add(new int[1_000]); Thread.sleep(1); }",
    ];
    for body in growing {
        assert_eq!(refusal_of_body(body), Some(Reason::HeapTooLarge), "{body}");
    }
}

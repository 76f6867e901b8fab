//! At each limit a scenario is read, and one step past it the refusal names the limit.

use halfwheel_shop::language::{MAX_BYTES, decode};
use halfwheel_shop::settings::part;
use halfwheel_sim::scenario::Shape;

use super::{assert_refused, brief, read, refusal};

#[test]
fn text_is_limited_to_a_mebibyte() {
    let text = "#".repeat(MAX_BYTES);
    read(&text);
    assert_refused(&[(&format!("{text}#"), "- too-large")]);
    assert_eq!(brief(&decode(&vec![0xff; MAX_BYTES + 1]).unwrap_err()), "- too-large");
}

#[test]
fn nesting_is_limited_to_eight_however_it_is_written() {
    let forms: [fn(usize) -> String; 5] = [
        |depth| format!("x = {}{}", "[".repeat(depth), "]".repeat(depth)),
        |depth| format!("x = {}1{}", "{ x = ".repeat(depth), " }".repeat(depth)),
        |depth| format!("{}x = 1", "x.".repeat(depth)),
        |depth| format!("[{}x]", "x.".repeat(depth - 1)),
        |depth| format!("[x.x]\nx.x = {{ {}x = 1 }}", "x.".repeat(depth - 4)),
    ];
    for form in forms {
        assert_eq!(refusal(&form(8)).key, "problem.unknown-key", "{}", form(8));
        for depth in [9, 100_000] {
            assert!(brief(&refusal(&form(depth))).ends_with("too-deep most=8"), "{}", form(9));
        }
    }
}

#[test]
fn brackets_and_dots_in_strings_comments_and_numbers_are_not_nesting() {
    read("title = \"[[[[[[[[[[ a.b.c.d.e.f.g.h.i.j\" # {{{{{{{{{{");
    assert_eq!(
        refusal("x = [1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9]").key,
        "problem.unknown-key"
    );
}

#[test]
fn a_flood_of_tables_is_refused_before_it_is_built() {
    assert_eq!(refusal(&"a.b.c.d.e.f.g=1\n".repeat(60_000)).key, "problem.too-many-tables");
}

#[test]
fn orders_are_limited_to_ten_thousand() {
    read("order = [{ id = \"A\", count = 9999 }, { id = \"B\" }]");
    assert_refused(&[
        ("[[order]]\ncount = 10001", "2:9 needs-number least=1 most=10000"),
        ("[[order]]\ncount = 10000\n[[order]]", "3:1 too-many-orders most=10000"),
        (&"[[order]]\n".repeat(10_001), "10001:1 too-many key=order most=10000"),
    ]);
}

#[test]
fn faults_are_limited_to_a_thousand() {
    let fault = "[[fault]]\nkind = \"crash\"\nnode = \"broker\"\n";
    read(&fault.repeat(1_000));
    assert_refused(&[(&fault.repeat(1_001), "3001:1 too-many key=fault most=1000")]);
}

#[test]
fn instances_are_limited_to_thirty_two() {
    read("orders.instances = 32\nfault = [{ kind = \"crash\", node = \"orders-32\" }]");
    assert_refused(&[
        ("orders.instances = 33", "1:20 needs-number least=1 most=32"),
        ("orders.instances = 0", "1:20 needs-number least=1 most=32"),
        ("orders.instances = 99999999999999999999", "1:20 needs-number least=1 most=32"),
        ("fault = [{ kind = \"crash\", node = \"orders-33\" }]", "1:35 unknown-value"),
    ]);
}

#[test]
fn time_is_limited_to_thirty_days() {
    read("until = \"30d\"");
    assert_refused(&[
        ("until = \"30d1ms\"", "1:9 too-long days=30"),
        ("until = \"99999999999999999999999d\"", "1:9 too-long days=30"),
        ("[[order]]\ncount = 32\nevery = \"1d\"", "3:9 orders-too-late"),
    ]);
}

#[test]
fn nothing_that_repeats_can_repeat_every_zero() {
    // Spring Kafka's back-off really is 0, and a count bounds its retries.
    let is_interval = |name: &str| name.ends_with("_interval") && name != "retry_interval";
    let repeats = |name: &str| ["tick", "every", "abort_scan"].contains(&name) || is_interval(name);
    let is_listed = |table| part::lists().any(|list| list.name == table);
    for spec in part::settings().filter(|spec| repeats(spec.name()) && !is_listed(spec.table())) {
        assert!(matches!(spec.shape, Shape::Duration { min: 1.., .. }), "{}", spec.key);
        assert_eq!(refusal(&format!("{} = 0", spec.key)).key, "problem.at-least");
    }
}

#[test]
fn timers_are_limited_to_a_million_tasks_and_65_536_buckets() {
    read("kind = \"timers\"\nwheel.buckets = 65536\n[[task]]\ndelay = \"1s\"\ncount = 1000000");
    assert_refused(&[
        ("wheel.buckets = 65537", "1:17 needs-number"),
        ("wheel.buckets = 0", "1:17 needs-number"),
        ("[[task]]\ncount = 1000001", "2:9 needs-number least=1 most=1000000"),
    ]);
    let two_halves = "[[task]]\ndelay = \"1s\"\ncount = 500001\n".repeat(2);
    assert!(brief(&refusal(&format!("kind = \"timers\"\n{two_halves}"))).ends_with("most=1000000"));
}

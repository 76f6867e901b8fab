use halfwheel_shop::{Run, built_in_files, vocabulary};
use halfwheel_sim::scenario::Vocabulary;
use halfwheel_spring::built_in::{FILES, mark};

use super::with_code;
use crate::support::{broken, first, read};

#[test]
fn every_step_that_a_mark_names_can_be_named_by_a_fault() {
    let names = vocabulary::names(Vocabulary::Step);
    for step in FILES.iter().flat_map(|file| file.lines()).filter_map(|line| mark(line).step) {
        assert!(names.contains(&step), "{step}");
    }
}

const DESIGNS: [&str; 16] = [
    "orders.check = 'fence-row'",
    "orders.log = 'same-transaction'",
    "orders.answer = 'before-commit'",
    "publish = 'send-then-write'",
    "publish = 'write-then-send'",
    "publish = 'send-inside-transaction'",
    "publish = 'outbox'\noutbox.claim = true",
    "publish = 'outbox'\noutbox.select = 'change-log'",
    "publish = 'kafka-transaction'",
    "publish = 'none'",
    "stock.dedupe = 'look-then-write'",
    "stock.dedupe = 'lock-then-write'",
    "stock.dedupe = 'redis-then-unique-key'",
    "stock.dedupe = 'unique-key-then-redis'",
    "delay = 'wheel'\ntimeouts.guard = 'look-then-write'",
    "delay = 'redis-zset'\ntimeouts.release = 'once'",
];

#[test]
fn each_built_in_file_does_the_same_when_a_reader_takes_it_over() {
    let orders =
        "[[order]]\nresend_at = '2s'\n[[order]]\npay_at = '1m'\n[[order]]\nlocal = 'rollback'";
    let outcome = |text: &str| {
        let report = halfwheel_shop::report(&read(text));
        let orders =
            report.orders().iter().map(|order| (order.status, order.deductions, order.returns));
        (report.ending.is_finished(), orders.collect::<Vec<_>>(), broken(&report))
    };
    for design in DESIGNS {
        let settings = format!("database = 'postgresql'\n{design}\n{orders}");
        for (_, file) in built_in_files(&read(&settings)) {
            assert_eq!(
                outcome(&with_code(&file.text(), &settings)),
                outcome(&settings),
                "{}",
                file.class
            );
        }
    }
}

#[test]
fn a_file_that_the_code_replaces_is_no_longer_listed() {
    let classes = |text: &str| {
        built_in_files(&read(text)).iter().map(|(_, file)| file.class).collect::<Vec<_>>()
    };
    assert_eq!(classes(""), ["SendHalfMessage", "InsertOrder", "RowOrUnknown", "NoDedupe"]);
    let own = with_code("void onMessage(Order order) { stockMapper.deduct(order); }", "");
    assert_eq!(classes(&own), ["SendHalfMessage", "InsertOrder", "RowOrUnknown"]);
}

#[test]
fn a_step_has_its_line_and_the_variables_there() {
    let code = r#"
void onMessage(Order order) {
    boolean first = redisTemplate.opsForValue().setIfAbsent("seen:" + order.getId(), "1");
    if (!first) {
        return;
    }
    stockMapper.deduct(order.getId());
}"#;
    let run = Run::new(&read(&with_code(code, "[[order]]\nresend_at = '5s'")));
    assert_eq!(first(&run.report).deductions, 1);
    let returned = run.events.iter().position(|event| event.key == Some("java.returned")).unwrap();
    assert_eq!(run.events[returned].code.unwrap().line, 4);
    assert!(run.variables(returned as u32).contains(&("first".into(), "false".into())));
}

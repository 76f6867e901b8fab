//! A sound lesson, spoiled in one way at a time.

use halfwheel_course::{Course, Files, check};
use halfwheel_text::{Lang, Words};

const PROSE: &str = "# Title\n\nIntroduction.

## Guess {#guess}

- [x] Once
- [ ] Twice
  > No.

---

The scan comes after 30 s. See [the end](#lesson=sample&part=say).

## Break {#break}

> ? A hint.

## Mend {#mend}

> ? A hint.

## Say {#say}

> The answer.
";

const PLAN: &str = "minutes = 3
[step.guess]
do = 'predict'
scenario = 'shop'
answers = ['A.deductions = 1', 'A.deductions = 2']
claims = ['setting.rocketmq.check_interval = 30s', 'event.half.sent.count = 1', 'search.1.no-ghost = holds']
[step.break]
do = 'break'
breaks = 'no-loss'
faults = 1
par = 1
solution.fault = [{ kind = 'drop', message = 'end' }]
[step.mend]
do = 'mend'
keeps = ['no-loss']
levers = ['orders.check = always-unknown, row-or-unknown']
solution.orders.check = 'row-or-unknown'
[step.say]
do = 'explain'
";

/// The mistakes, once `from` has become `to` in the files whose names end in `ending`.
fn mistakes(ending: &str, from: &str, to: &str) -> String {
    let files = [
        ("1-chapter/en.md", "# Chapter\n\nAbout it."),
        ("1-chapter/zh.md", "# 章\n\n简介。"),
        ("1-chapter/1-sample/en.md", PROSE),
        ("1-chapter/1-sample/zh.md", PROSE),
        ("1-chapter/1-sample/lesson.toml", PLAN),
        (
            "1-chapter/1-sample/shop.toml",
            "orders.check = 'always-unknown'\nsearch.kinds = ['drop']",
        ),
    ];
    let texts =
        files.map(
            |(path, text)| {
                if path.ends_with(ending) { text.replacen(from, to, 1) } else { text.into() }
            },
        );
    let files: Vec<(&str, &str)> =
        files.iter().zip(&texts).map(|((path, _), text)| (*path, text.as_str())).collect();
    match Course::read(&Files::new(&files), &Words::built_in(Lang::En)) {
        Ok(course) => {
            course.lessons().flat_map(|lesson| check::mistakes(&course, lesson)).collect()
        }
        Err(error) => format!("{error:#}"),
    }
}

#[test]
fn a_sound_lesson_has_none() {
    assert_eq!(mistakes("", "", ""), "");
}

#[test]
fn each_mistake_is_named() {
    let cases = [
        ("zh.md", "{#mend}", "{#fix}", "zh.md has"),
        ("zh.md", "> ? A hint.", "", "other answers, hints"),
        ("zh.md", "30 s", "60 秒", "zh.md states [\"60\"]"),
        (".md", "[x] Once\n- [ ] Twice", "[ ] Once\n  > No.\n- [x] Twice", "not marked so"),
        (".md", "part=say", "part=gone", "leads nowhere"),
        ("lesson.toml", "= 30s", "= 60s", "check_interval = [30s]"),
        ("lesson.toml", "half.sent", "half.snet", "unknown path"),
        ("lesson.toml", "minutes", "minuets", "unknown field"),
        ("lesson.toml", "par = 1", "par = 2", "the search needs 1"),
        ("lesson.toml", "message = 'end'", "message = 'ack'", "its solution fails"),
        ("lesson.toml", "keeps = ['no-loss']", "keeps = ['no-ghost']", "met before"),
        ("lesson.toml", "keeps = ['no-loss']", "goal = 'A.deductions = 1'", "its own faults"),
        ("lesson.toml", "do = 'predict'", "do = 'ask'", "a lesson predicts"),
        ("lesson.toml", "do = 'mend'", "do = 'mend'\ncode = '___'", "only a `write` step"),
        ("shop.toml", "always-unknown", "always-unkown", "shop.toml"),
    ];
    for (ending, from, to, expected) in cases {
        let found = mistakes(ending, from, to);
        assert!(found.contains(expected), "{from} → {to}: {found}");
    }
}

use std::fs;

use serde_json::Value;

use crate::halfwheel;

const TASK: &str = "publish = 'write-then-send'\nstock.dedupe = 'unique-key'\nhomework = { do = 'fix', settings = ['publish'] }";

fn link(text: &str) -> String {
    halfwheel(&["link", "-"], text).out.trim().into()
}

#[test]
fn the_exit_code_tells_a_pass_from_a_failure_and_from_a_bad_task() {
    let [task, right, wrong] = [TASK, "publish = 'outbox'", "publish = 'none'"].map(link);
    assert!(task.starts_with("#page=homework&task="));
    assert_eq!(halfwheel(&["grade", &task, &right], "").code, 0);
    assert_eq!(halfwheel(&["grade", "-", &right, &wrong], TASK).code, 1);
    let refused = halfwheel(&["grade", &right, &right], "");
    assert_eq!(refused.code, 2);
    assert!(refused.errors.contains("not homework"), "{}", refused.errors);
}

#[test]
fn an_unreadable_answer_gets_its_row_and_stops_no_other() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let [binary, right, missing] = ["binary", "韩梅梅", "missing"]
        .map(|name| folder.join(format!("{name}.toml")).to_string_lossy().into_owned());
    fs::write(&binary, [0xff, 0xfe, 0]).unwrap();
    fs::write(&right, "\u{feff}publish = 'outbox'\r\n").unwrap();
    let output = halfwheel(&["grade", "-", &binary, &missing, &right, "--json"], TASK);
    let report: Value = serde_json::from_str(&output.out).unwrap();
    let answers = report["answers"].as_array().unwrap();
    let verdicts: Vec<_> = answers.iter().map(|answer| &answer["verdict"]).collect();
    assert_eq!(verdicts, ["unreadable", "unreadable", "pass"]);
    assert_eq!((output.code, &answers[2]["student"]), (1, &"韩梅梅".into()));
}

#[test]
fn a_students_name_cannot_steer_the_terminal() {
    let answer = link("publish = 'outbox'") + "&name=%1B%5B2J%E2%80%AEx";
    let table = halfwheel(&["grade", "-", &answer], TASK).out;
    assert!(table.contains("1 of 1 passed") && !table.contains(['\u{1b}', '\u{202e}']), "{table}");
}

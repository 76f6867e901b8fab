use std::io::Write;
use std::process::{Command, Stdio};

use super::halfwheel;

const GHOST: &str = "orders.answer = \"before-commit\"\norder = [{ local = \"rollback\" }]\n";

#[test]
fn the_exit_code_is_the_verdict() {
    let doubled =
        "stock.dedupe = \"none\"\nfault = [{ kind = \"duplicate\", message = \"deliver\" }]\n";
    let cut_short = "until = \"5s\"\norder = [{}, { at = \"1m\" }]\n";
    for (text, code) in [("", 0), (GHOST, 1), (cut_short, 3), (&format!("{doubled}{cut_short}"), 1)]
    {
        for arguments in [&["run", "-"][..], &["run", "-", "--json"]] {
            assert_eq!(halfwheel(arguments, text).code, code, "{text}");
        }
    }
}

#[test]
fn a_run_that_was_cut_short_passes_no_promise() {
    let told = halfwheel(&["run", "-"], "until = '5s'\norder = [{}, { at = '1m' }]").out;
    assert!(told.contains("(no-ghost): holds so far\n") && !told.contains(": holds\n"), "{told}");
}

#[test]
fn an_action_on_the_whole_system_takes_no_order() {
    for action in ["do = 'fail-over'", "do = 'scale', instances = 2"] {
        let ran = halfwheel(&["run", "-"], format!("action = [{{ {action}, order = 'A' }}]"));
        assert!(ran.code == 2 && ran.errors.contains("Remove `order`"), "{}", ran.errors);
    }
}

#[test]
fn a_fault_that_never_triggers_is_warned_of_apart_from_the_report() {
    let ran = halfwheel(
        &["run", "-", "--json"],
        r#"fault = [{ kind = "drop", message = "end", order = "Z" }]"#,
    );
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((ran.code, report["unused_faults"].to_string()), (0, "[0]".into()));
    assert!(
        ran.errors.starts_with("warning: Fault 1 never triggered")
            && ran.errors.contains("order = \"Z\"")
    );
}

#[test]
fn a_scenario_cannot_command_the_terminal() {
    let hostile = r"\u001b[2J\u009b31m\r\u0007";
    let valid = format!(
        r#"title = "{hostile}"
        order = [{{ id = "{hostile}" }}]
        rename = [{{ node = "orders", to = "{hostile}" }}]
        caption = [{{ text = "{hostile}" }}]
        fault = [{{ kind = "drop", message = "end", order = "x{hostile}" }}]"#
    );
    for text in [valid, format!("\"{hostile}\" = 1"), "title = \"\x1b[2J\u{9b}31m\"".into()] {
        for arguments in [&["run", "-"][..], &["run", "-", "--json"]] {
            let ran = halfwheel(arguments, text.clone());
            let written = ran.out + &ran.errors;
            assert!(
                written.contains("31m") && !written.contains(|c: char| c.is_control() && c != '\n'),
                "{written:?}"
            );
        }
    }
}

#[test]
fn a_reader_that_leaves_early_changes_neither_the_exit_code_nor_the_errors() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_halfwheel"));
    command.args(["run", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(GHOST.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn the_story_names_the_fault_the_wait_and_the_verdict_in_either_language() {
    let lost = r#"fault = [{ kind = "drop", message = "end" }]"#;
    let english = halfwheel(&["run", "-"], lost).out;
    for part in [
        "00:00.0 ✕ ",
        "is lost on its way to the broker",
        " s later\n",
        "00:30.0",
        "✓ no lost message (no-loss): holds",
    ] {
        assert!(english.contains(part), "{part} is not in {english}");
    }
    let chinese = halfwheel(&["run", "-", "--lang", "zh"], GHOST).out;
    assert!(
        chinese.contains("✕ 无幽灵消息 (no-ghost)") && chinese.contains("订单 A 不存在"),
        "{chinese}"
    );
}

#[test]
fn a_crowd_is_told_one_order_at_a_time_unless_everything_is_asked_for() {
    let told = |more: &[&str]| {
        halfwheel(&[&["run", "-"], more].concat(), r#"order = [{ id = "N", count = 8 }]"#)
    };
    let mentions = |more| ["N1", "N7"].map(|id| told(more).out.contains(id));
    assert!(told(&[]).out.contains("Only order N1 is shown, of 8"));
    assert_eq!([mentions(&[]), mentions(&["--follow", "N7"])], [[true, false], [false, true]]);
    assert_eq!(mentions(&["--everything"]), [true, true]);
    assert_eq!(told(&["--follow", "Z"]).code, 2);
}

#[test]
fn the_first_variant_is_told_and_all_are_judged() {
    let text = r#"
        fault = [{ kind = "duplicate", message = "deliver" }]
        variant = [{ name = "plain", stock.dedupe = "none" }, { name = "keyed", stock.dedupe = "unique-key" }]"#;
    let ran = halfwheel(&["run", "-"], text);
    assert!(
        ran.out.ends_with("▸ plain: ✕ no double deduction\n  keyed: consistent\n"),
        "{}",
        ran.out
    );
    let second = format!("{}&variant=2", halfwheel(&["link", "-"], text).out.trim());
    assert_eq!((ran.code, halfwheel(&["run", &second], "").code), (1, 0));
}

#[test]
fn a_link_to_a_starting_point_runs_it() {
    assert!(
        halfwheel(&["run", "https://example.org/#start=commit-lost&step=3"], "")
            .out
            .contains("is lost")
    );
    assert_eq!(halfwheel(&["run", "#start=nowhere"], "").code, 2);
}

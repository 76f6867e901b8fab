//! `halfwheel lessons`. These run where there is no `lessons/`, as an installed command does.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::halfwheel;

fn listing(arguments: &[&str]) -> Vec<Value> {
    serde_json::from_str(&halfwheel(arguments, "").out).expect("it prints a JSON array")
}

#[test]
fn every_listed_scenario_runs_outside_the_repository() {
    let lessons = listing(&["lessons", "--json"]);
    assert_eq!(
        (&lessons[0]["id"], &lessons[0]["title"]["zh"]),
        (&"two-writes".into(), &"双写问题".into())
    );
    for path in lessons.iter().flat_map(|lesson| lesson["scenarios"].as_array().unwrap()) {
        let ran = halfwheel(&["run", "--json", path.as_str().unwrap()], "");
        assert_ne!(ran.code, 2, "{path}: {}", ran.errors);
    }
}

#[test]
fn the_plain_listing_is_in_the_readers_language() {
    assert!(halfwheel(&["lessons", "--lang", "zh"], "").out.contains("分钟  双写问题"));
}

#[test]
fn a_copy_can_be_edited_and_checked_and_is_never_overwritten() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("course");
    let _ = fs::remove_dir_all(&folder);
    let name = folder.to_str().unwrap();
    let lessons = listing(&["lessons", "--json", "--copy-to", name]);
    let scenario = Path::new(lessons[0]["scenarios"][0].as_str().unwrap());
    assert!(scenario.is_file());
    assert_eq!(halfwheel(&["lessons", "--check", name, "two-writes"], "").code, 0);

    let text = scenario.with_file_name("en.md");
    fs::write(&text, fs::read_to_string(&text).unwrap() + "\nIt takes 4711 ms.\n").unwrap();
    assert_eq!(halfwheel(&["lessons", "--copy-to", name], "").code, 2);
    let ran = halfwheel(&["lessons", "--check", name, "two-writes"], "");
    assert!(ran.code == 1 && ran.out.contains("4711"), "{}", ran.out);
    assert_eq!(halfwheel(&["lessons", "--check", name, "no-such-lesson"], "").code, 2);
}

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

use super::halfwheel;

const UNIQUE_KEY: &str = "stock.dedupe = \"unique-key\"\n";

#[test]
fn a_failure_in_the_report_breaks_its_promise_when_run() {
    let ran = halfwheel(&["search", "-", "--faults", "1", "--json"], "");
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    let promises = report["promises"].as_array().unwrap();
    let found = promises.iter().find(|entry| entry["promise"] == "no-duplicate").unwrap();
    assert_eq!((ran.code, &found["verdict"], &found["faults"]), (1, &"broken".into(), &1.into()));
    assert_eq!(report["bounds"]["faults"], 1);

    let replayed = halfwheel(&["run", "-", "--json"], found["scenario"].as_str().unwrap());
    assert_eq!(
        serde_json::from_str::<Value>(&replayed.out).unwrap()["broken"][0]["promise"],
        "no-duplicate"
    );
}

#[test]
fn the_text_gives_the_bounds_and_a_link_that_replays() {
    let ran = halfwheel(&["search", "-", "--faults", "1"], "");
    assert!(
        ran.out.contains("broken by 1 fault") && ran.out.contains("any length up to 90 s"),
        "{}",
        ran.out
    );
    let link = ran.out.split('\'').find(|part| part.starts_with('#')).unwrap();
    assert_eq!(halfwheel(&["run", link], "").code, 1);
}

#[test]
fn the_exit_code_tells_holding_from_open() {
    assert_eq!(halfwheel(&["search", "-", "--faults", "1"], UNIQUE_KEY).code, 0);
    assert_eq!(
        halfwheel(&["search", "-", "--faults", "1"], format!("{UNIQUE_KEY}until = \"20s\"")).code,
        3
    );
    let stopped = halfwheel(&["search", "-", "--time-limit", "0s"], UNIQUE_KEY);
    assert!(stopped.code == 3 && stopped.errors.contains("ran out of time"), "{}", stopped.errors);
    for bad in [["--faults", "9"], ["--faults", "two"], ["--time-limit", "30"]] {
        assert_eq!(halfwheel(&["search", "-", bad[0], bad[1]], "").code, 2);
    }
}

#[test]
fn any_number_of_cores_gives_the_same_answer() {
    let answer = |threads| {
        let mut command = cargo_bin_cmd!("halfwheel");
        command.env("RAYON_NUM_THREADS", threads).args(["search", "-", "--json"]);
        let output = command.write_stdin("search.durations = [\"40s\"]").output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stdout).unwrap()
    };
    assert_eq!(answer("1"), answer("7"));
}

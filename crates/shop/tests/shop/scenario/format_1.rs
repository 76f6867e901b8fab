//! Files and links of format 1 stand in people's notes, so these must always open and mean the
//! same. Never edit them.

use halfwheel_shop::{link, report};
use serde_json::{Value, json};

use super::read;

/// The report of a fixture, whose link must hold the same text.
macro_rules! report_of {
    ($name:literal) => {{
        let text = include_str!(concat!("../../format-1/", $name, ".toml"));
        assert_eq!(
            link::decode(include_str!(concat!("../../format-1/", $name, ".link"))).as_deref(),
            Ok(text)
        );
        serde_json::from_str::<Value>(&report(&read(text)).to_json()).unwrap()
    }};
}

#[test]
fn a_shop_of_format_1_opens() {
    let report = report_of!("shop");
    let [a, b] = [&report["orders"][0], &report["orders"][1]];
    assert_eq!(json!([a["due_ms"], a["deductions"], a["checks_ms"]]), json!([45_000, 1, []]));
    assert_eq!(json!([b["status"], b["deductions"]]), json!(["paid", 1]));
    assert_eq!(b["checks_ms"].as_array().map(Vec::len), Some(1));
}

#[test]
fn timers_of_format_1_open() {
    let tasks = &report_of!("timers")["tasks"];
    assert_eq!(json!([tasks[0]["fired_ms"], tasks[1]["fired_ms"]]), json!([20_000, null]));
}

#[test]
fn kafka_calls_of_format_1_open() {
    assert_eq!(report_of!("kafka")["partitions"][0]["read_committed"], json!(["x1"]));
}

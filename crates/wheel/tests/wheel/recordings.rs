//! Every task recorded from the real Netty and Kafka classes.

use halfwheel_wheel::{Executor, KafkaWheel, NettyWheel, Service, Structure};
use serde_json::{Value, json};

use crate::script::{Task, TaskOutcome, play};

/// Replays each case, and compares the recorded fields with those that `observe` returns.
fn check(recording: &str, service: fn(&Value) -> Service, observe: fn(&TaskOutcome) -> Value) {
    let recording: Value = serde_json::from_str(recording).unwrap();
    let mut compared = 0;
    for case in recording["cases"].as_array().unwrap() {
        let recorded = case["tasks"].as_array().unwrap();
        let task = |task: &Value| Task {
            at: number(&task["add_at_ms"]),
            delay: task["delay_ms"].as_i64().unwrap(),
            cancel_at: task["cancel_at_ms"].as_u64(),
            runs_for: task["run_ms"].as_u64().unwrap_or(0),
        };
        let played = play(service(case), &recorded.iter().map(task).collect::<Vec<_>>());
        for (outcome, real) in played.outcomes.iter().zip(recorded) {
            for (field, ours) in observe(outcome).as_object().unwrap() {
                assert_eq!(*ours, real[field], "{field} in {}: {real}", case["name"]);
            }
            compared += 1;
        }
    }
    assert!(compared >= 300, "only {compared} tasks were compared");
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[test]
fn nettys_wheel_places_and_fires_as_the_real_one() {
    let service = |case: &Value| {
        let wheel =
            NettyWheel::new(number(&case["tick_ms"]), number(&case["buckets_requested"]) as u32);
        assert_eq!(case["buckets"], wheel.buckets());
        Service::new(Structure::Netty(wheel), Executor::Worker)
    };
    let recording = include_str!("../../../../tests/conformance/recordings/netty-wheel.json");
    check(recording, service, |outcome| {
        let placed = outcome.placements.first().map(|(_, placed)| placed);
        json!({
            "fired_at_ms": outcome.fired_at,
            "bucket": placed.map(|placed| placed.bucket),
            "remaining_rounds": placed.map(|placed| placed.rounds),
        })
    });
}

#[test]
fn kafkas_wheel_cascades_and_fires_as_the_real_one() {
    let service = |case: &Value| {
        let wheel = KafkaWheel::new(number(&case["tick_ms"]), number(&case["wheel_size"]) as u32);
        Service::new(Structure::Kafka(wheel), Executor::Separate)
    };
    let recording = include_str!("../../../../tests/conformance/recordings/kafka-wheel.json");
    check(recording, service, |outcome| {
        let mut placements = Vec::new();
        for (at, placed) in &outcome.placements {
            placements.push(json!({"at_ms": at, "level": placed.level, "bucket": placed.bucket}));
        }
        json!({"fired_at_ms": outcome.fired_at, "placements": placements})
    });
}

//! Replays the recordings of the real systems against the engine. No server is started.

use halfwheel_conformance::{Case, Recording, System, differences, here};
use serde_json::{Value, json};

/// Requires every case to agree, and then that the comparison notices an engine run with one wrong
/// setting.
fn holds(system: System, at_least: usize, wrong_key: &str, wrong_value: impl Into<Value>) {
    let cases = Case::all(system).unwrap();
    let recording = Recording::read(system).unwrap();
    let named = |case: &Case| {
        Vec::from_iter(
            recording.differences(case).iter().map(|line| format!("{}: {line}", case.name)),
        )
    };
    let found: Vec<_> = cases.iter().flat_map(named).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
    assert!(cases.len() >= at_least, "only {} cases", cases.len());

    let wrong_value = wrong_value.into();
    let is_caught = |case: &Case| {
        recording
            .differences_with(case, &case.variant(wrong_key, &wrong_value))
            .is_ok_and(|found| !found.is_empty())
    };
    assert!(cases.iter().any(is_caught), "{wrong_key} = {wrong_value} went unnoticed");
}

#[test]
fn rocketmq_agrees_and_a_wrong_check_limit_is_caught() {
    holds(System::Rocketmq, 30, "rocketmq.check_max", 14);
}

#[test]
fn rabbitmq_agrees_and_a_wrong_delivery_limit_is_caught() {
    holds(System::Rabbitmq, 10, "stock.max_retries", 19);
}

#[test]
fn redis_agrees_and_the_wrong_persistence_is_caught() {
    holds(System::Redis, 10, "redis.append_only", true);
}

#[test]
fn postgresql_agrees_and_the_wrong_select_is_caught() {
    holds(System::Postgresql, 10, "outbox.select", "status");
}

#[test]
fn kafka_agrees_and_the_wrong_protocol_is_caught() {
    holds(System::Kafka, 10, "kafka.protocol", "classic");
}

#[test]
fn the_shop_on_kafka_agrees_and_the_wrong_acks_are_caught() {
    holds(System::KafkaShop, 30, "kafka.acks", "1");
}

#[test]
fn mysql_agrees_and_the_wrong_database_is_caught() {
    holds(System::Mysql, 20, "database", "postgresql");
}

#[test]
fn pulsar_agrees_and_a_wrong_nack_delay_is_caught() {
    holds(System::Pulsar, 10, "pulsar.nack_delay", "20s");
}

#[test]
fn seata_agrees_and_a_missing_fence_is_caught() {
    holds(System::Seata, 5, "tcc.fence", false);
}

#[test]
fn java_under_spring_agrees_and_a_wrong_dedupe_is_caught() {
    holds(System::Java, 40, "stock.dedupe", "none");
}

#[test]
fn java_that_leaves_another_row_or_key_is_caught() {
    let recording = Recording::read(System::Java).unwrap();
    let cases = Case::all(System::Java).unwrap();
    for (name, right, wrong, place) in [
        ("no-fault/07-redis-counter/fixed", "UNITS = 10", "UNITS = 11", ".rows"),
        ("no-fault/07-redis-counter/flawed", "UNITS = 10", "UNITS = 11", ".redis"),
        ("no-fault/07-redis-counter/fixed", "== UNITS", "!= UNITS", ".orders[0].guarantees"),
    ] {
        let case = cases.iter().find(|case| case.name == name).unwrap();
        let code = case.scenario["code"].as_str().unwrap().replace(right, wrong);
        let found = recording.differences_with(case, &case.variant("code", &code.into())).unwrap();
        assert!(matches!(&found[..], [only] if only.starts_with(place)), "{name}: {found:?}");
    }
}

#[test]
fn nettys_wheel_agrees_and_a_wrong_size_is_caught() {
    holds(System::Netty, 10, "wheel.buckets", 64);
}

#[test]
fn kafkas_wheel_agrees_and_a_wrong_size_is_caught() {
    holds(System::KafkaWheel, 10, "wheel.buckets", 21);
}

#[test]
fn the_docs_give_the_true_counts() {
    let docs = std::fs::read_to_string(here("../../docs/fidelity.md")).unwrap();
    let mut total = 0;
    for system in System::ALL {
        let cases = Case::all(system).unwrap();
        let seeded = cases.iter().filter(|case| case.name.starts_with("seed-")).count();
        let row =
            docs.lines().find(|line| line.contains(&format!("| `{}` |", system.name()))).unwrap();
        assert!(
            row.contains(&format!("| {} | {seeded} |", cases.len())),
            "{} and {seeded} in {row}",
            cases.len()
        );
        total += cases.len();
    }
    assert!(total >= 200, "only {total} cases");
}

#[test]
fn a_changed_scenario_does_not_pass_on_its_old_recording() {
    let recording = Recording::read(System::Netty).unwrap();
    let mut case = Case::all(System::Netty).unwrap().remove(0);
    assert!(recording.has(&case));
    case.scenario["title"] = "changed".into();
    assert!(recording.differences(&case)[0].contains("no recording"));
}

#[test]
fn only_times_have_a_tolerance() {
    let real = json!({ "checks_ms": [1000], "deductions": 1 });
    assert!(
        differences(&real, &json!({ "checks_ms": [1100], "deductions": 1, "other": 5 }), 100)
            .is_empty()
    );
    assert_eq!(differences(&real, &json!({ "checks_ms": [1101], "deductions": 2 }), 100).len(), 2);
}

#[test]
fn a_missing_field_or_an_extra_item_is_a_difference() {
    let real = json!({ "checks_ms": [1000], "parked_ms": null, "orders": [{ "id": "A" }] });
    let report = json!({ "checks_ms": [1000, 1000], "orders": [{ "id": "A" }, { "id": "B" }] });
    assert_eq!(differences(&real, &report, 100).len(), 3);
}

#[test]
fn a_race_allows_its_listed_outcomes_and_no_other() {
    let real = json!({ "discarded_ms": { "one_of": [1000, 5000] } });
    let agrees = |at: Value| differences(&real, &json!({ "discarded_ms": at }), 100).is_empty();
    assert!(agrees(json!(1000)) && agrees(json!(5050)));
    assert!(!agrees(json!(3000)) && !agrees(Value::Null));
}

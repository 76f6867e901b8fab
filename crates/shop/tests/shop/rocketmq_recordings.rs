//! The simulated broker against what RocketMQ 5.3.3 and 4.9.7 really did.

use serde_json::Value;

use crate::support::run;

fn times(value: &Value) -> Vec<u64> {
    value.as_array().map_or_else(
        || value.as_u64().into_iter().collect(),
        |list| list.iter().flat_map(times).collect(),
    )
}

#[test]
fn every_recorded_transaction_comes_out_the_same() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../tests/conformance/recordings/rocketmq-transactions.json"
    );
    let recording: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let cases = recording["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 30);
    for case in cases {
        let name = &case["name"];
        let report = run(case["scenario"].as_str().unwrap());
        let near = |ours: &[u64], real: &Value| {
            let real = times(real);
            let within = case["within_ms"].as_u64().unwrap();
            ours.len() == real.len()
                && ours.iter().zip(real).all(|(ours, real)| ours.abs_diff(real) <= within)
        };
        for (ours, real) in report.orders().iter().zip(case["orders"].as_array().unwrap()) {
            let discarded = ours.discarded_ms.as_slice();
            let agrees = (ours.status != "absent") == real["stored"]
                && near(&ours.checks_ms, &real["checks_ms"])
                && near(&ours.deliveries_ms, &real["deliveries_ms"])
                && discarded.is_empty() == real["discarded_ms"].is_null()
                && (near(discarded, &real["discarded_ms"])
                    || near(discarded, &real["discarded_alternative_ms"]));
            assert!(agrees, "{name}: {ours:?}\nis not {real}");
        }
    }
}

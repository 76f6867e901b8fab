use serde_json::{Value, json};

use super::{CaseRng, millis};

/// Three orders whose deductions fail now and then, behind a window that may be narrower than they
/// need.
///
/// All arrive before the first is done, and 400 ms apart, so that no two things happen at once.
pub fn requeues(seed: u64) -> Value {
    let mut rng = CaseRng::new(seed);
    let mut orders = Vec::new();
    let mut faults = Vec::new();
    for (index, id) in (1..).zip(["A", "B", "C"]) {
        orders.push(json!({ "id": id, "at": millis(index * 400) }));
        let failures: Vec<_> = (1..=rng.below(3)).collect();
        if !failures.is_empty() {
            faults.push(json!({ "kind": "throw", "step": "deduct", "order": id, "nth": failures }));
        }
    }
    let is_classic = seed.is_multiple_of(2);
    let mut stock = json!({ "takes": "1.2s", "threads": rng.pick(&[1, 20]) });
    if rng.one_in(2) {
        stock["max_retries"] = u32::from(!is_classic).into();
    }
    json!({
        "publish": "write-then-send",
        "broker": "rabbitmq",
        "latency": "2ms",
        "rabbitmq": {
            "queue_type": if is_classic { "classic" } else { "quorum" },
            "prefetch": rng.pick(&[1, 2, 250]),
            "dead_letter_exchange": !rng.one_in(4),
        },
        "stock": stock,
        "order": orders,
        "fault": faults,
    })
}

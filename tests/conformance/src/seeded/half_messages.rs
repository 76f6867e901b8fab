use serde_json::{Value, json};

use super::{CaseRng, millis};

/// Five orders with mixed fates, sharing one half queue.
///
/// Every verdict comes 8 s or more before the next scan, since the phase of 5.x's op batch is not
/// ours to set. The last check is never the first to be answered, since that answer would race with
/// the discard.
pub fn half_messages(seed: u64) -> Value {
    let mut rng = CaseRng::new(seed);
    let mut orders = Vec::new();
    let mut faults = Vec::new();
    for (index, id) in (1..).zip(["A", "B", "C", "D", "E"]) {
        let local =
            rng.pick(&["commit", "commit", "commit", "rollback", "throw", "commit-then-throw"]);
        orders.push(json!({ "id": id, "at": millis(index * 300), "local": local }));
        match rng.below(4) {
            0 | 1 => faults.push(json!({ "kind": "drop", "message": "end", "order": id })),
            2 => faults
                .push(json!({ "kind": "duplicate", "message": "end", "order": id, "by": "200ms" })),
            _ => {}
        }
        if rng.one_in(2) {
            faults.push(match rng.pick(&["check", "check-reply", "throw"]) {
                "throw" => json!({ "kind": "throw", "step": "check", "order": id }),
                message => json!({ "kind": "drop", "message": message, "order": id }),
            });
        }
    }
    let policies =
        ["row-or-unknown", "row-or-unknown", "row-or-rollback", "always-commit", "always-rollback"];
    json!({
        "broker": if seed.is_multiple_of(2) { "rocketmq-4" } else { "rocketmq-5" },
        "rocketmq": { "check_interval": "10s", "check_max": 3 },
        "orders": {
            "check": rng.pick(&policies),
            "on_exception": rng.pick(&["unknown", "unknown", "rollback"]),
        },
        "order": orders,
        "fault": faults,
    })
}

use serde_json::{Value, json};

use super::{CaseRng, millis};

const POLL_EVERY: u32 = 2_000;

/// Four timeouts in a sorted set, some paid and some failing. Nothing but a poll happens near a
/// poll.
pub fn sorted_set(seed: u64) -> Value {
    let mut rng = CaseRng::new(seed);
    let mut orders = Vec::new();
    let mut faults = Vec::new();
    for (index, id) in (0..).zip(["A", "B", "C", "D"]) {
        let at = 700 + index * 200;
        let timeout = (1 + rng.below(3)) * POLL_EVERY + rng.pick(&[0, 250]);
        let mut order = json!({ "id": id, "at": millis(at), "timeout": millis(timeout) });
        if rng.one_in(3) {
            order["pay_at"] = millis((1 + rng.below(4)) * POLL_EVERY + POLL_EVERY / 2);
        }
        orders.push(order);
        if rng.one_in(2) {
            faults.push(json!({ "kind": "throw", "step": "cancel-order", "order": id }));
        }
    }
    json!({
        "publish": "none",
        "delay": "redis-zset",
        "latency": "2ms",
        "timeouts": {
            "poll_every": millis(POLL_EVERY),
            "batch": rng.pick(&[1, 2, 100]),
            "claim": rng.pick(&["zrem", "lua", "lease", "none"]),
            "lease": "3s",
        },
        "order": orders,
        "fault": faults,
    })
}

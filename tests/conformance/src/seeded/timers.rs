use serde_json::{Value, json};

use super::{CaseRng, millis};

pub fn netty_tasks(seed: u64) -> Value {
    tasks(seed, "netty")
}

pub fn kafka_tasks(seed: u64) -> Value {
    tasks(seed, "kafka")
}

/// Times cluster on and beside the ticks, where an implementation is most easily wrong.
fn tasks(seed: u64, wheel: &str) -> Value {
    let mut rng = CaseRng::new(seed);
    let tick = rng.pick(&[1, 7, 10, 100]);
    let buckets = rng.pick(&[2, 3, 5, 8, 20]);
    let near_a_tick = |rng: &mut CaseRng, ticks: u32| {
        let anywhere = rng.below(tick);
        rng.below(ticks) * tick + rng.pick(&[0, 0, 1, tick - 1, anywhere])
    };
    let mut tasks = Vec::new();
    for index in 0..16 {
        let at = near_a_tick(&mut rng, 3 * buckets);
        let reach = rng.pick(&[2, buckets + 2, 3 * buckets, 2 * buckets * buckets]);
        let delay = near_a_tick(&mut rng, reach);
        let mut task =
            json!({ "id": format!("t{index}"), "at": millis(at), "delay": millis(delay) });
        if rng.one_in(5) {
            task["cancel_at"] = millis(at + near_a_tick(&mut rng, reach));
        }
        if wheel == "netty" && rng.one_in(8) {
            task["runs_for"] = millis(near_a_tick(&mut rng, 2 * buckets));
        }
        tasks.push(task);
    }
    json!({
        "kind": "timers",
        "wheel": { "type": wheel, "tick": millis(tick), "buckets": buckets },
        "task": tasks,
    })
}

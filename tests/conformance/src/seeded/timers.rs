use serde_json::{Value, json};

use super::{Dice, millis};

pub fn netty_tasks(seed: u64) -> Value {
    tasks(seed, "netty")
}

pub fn kafka_tasks(seed: u64) -> Value {
    tasks(seed, "kafka")
}

/// Times cluster on and beside the ticks, where an implementation is most easily wrong.
fn tasks(seed: u64, wheel: &str) -> Value {
    let mut dice = Dice::new(seed);
    let tick = dice.pick(&[1, 7, 10, 100]);
    let buckets = dice.pick(&[2, 3, 5, 8, 20]);
    let near_a_tick = |dice: &mut Dice, ticks: u32| {
        let anywhere = dice.below(tick);
        dice.below(ticks) * tick + dice.pick(&[0, 0, 1, tick - 1, anywhere])
    };
    let mut tasks = Vec::new();
    for index in 0..16 {
        let at = near_a_tick(&mut dice, 3 * buckets);
        let reach = dice.pick(&[2, buckets + 2, 3 * buckets, 2 * buckets * buckets]);
        let delay = near_a_tick(&mut dice, reach);
        let mut task =
            json!({ "id": format!("t{index}"), "at": millis(at), "delay": millis(delay) });
        if dice.one_in(5) {
            task["cancel_at"] = millis(at + near_a_tick(&mut dice, reach));
        }
        if wheel == "netty" && dice.one_in(8) {
            task["runs_for"] = millis(near_a_tick(&mut dice, 2 * buckets));
        }
        tasks.push(task);
    }
    json!({ "kind": "timers", "wheel": { "type": wheel, "tick": millis(tick), "buckets": buckets }, "task": tasks })
}

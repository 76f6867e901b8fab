use serde_json::{Value, json};

use super::{Dice, millis};

const CALLS: u32 = 26;

/// What a producer believes of itself. Being fenced does not change it, so zombies carry on.
#[derive(Clone, Copy)]
enum Belief {
    New,
    Ready,
    Open,
    NotTransactional,
}

/// Two instances that share a transactional id, a third with its own, and a plain producer, with
/// some misuse.
///
/// No send is made outside a transaction: the client keeps its record, and a later commit blocks
/// for a minute.
pub fn kafka_calls(seed: u64) -> Value {
    let mut dice = Dice::new(seed);
    let names = ["p", "q", "r", "plain"];
    let mut beliefs = [Belief::New, Belief::New, Belief::New, Belief::NotTransactional];
    let mut calls = Vec::new();
    for index in 1..=CALLS {
        // The second instance comes in late, when there is something to fence.
        let producer =
            dice.pick(if index < CALLS / 3 { &[0, 0, 0, 2] } else { &[0, 0, 0, 1, 1, 1, 2, 2, 3] });
        let verb = match beliefs[producer] {
            _ if dice.one_in(12) => {
                dice.pick(&["init", "begin", "send-offsets", "commit", "abort"])
            }
            Belief::New => "init",
            Belief::Ready => "begin",
            Belief::Open => dice.pick(&[
                "send",
                "send",
                "send",
                "send",
                "send-offsets",
                "commit",
                "commit",
                "abort",
            ]),
            Belief::NotTransactional => "send",
        };
        beliefs[producer] = match (beliefs[producer], verb) {
            (Belief::New, "init") | (Belief::Open, "commit" | "abort") => Belief::Ready,
            (Belief::Ready, "begin") => Belief::Open,
            (belief, _) => belief,
        };
        let mut call =
            json!({ "at": millis(index * 1000), "producer": names[producer], "do": verb });
        if verb == "send" {
            call["partition"] = dice.pick(&["a", "b"]).into();
            call["value"] = format!("v{index}").into();
        } else if verb == "send-offsets" {
            call["group"] = "g".into();
            call["partition"] = "in".into();
            call["offset"] = dice.below(50).into();
        }
        calls.push(call);
    }
    json!({
        "kind": "kafka",
        "until": millis((CALLS + 1) * 1000),
        "kafka": { "protocol": if seed.is_multiple_of(2) { "classic" } else { "v2" }, "abort_scan": "1s" },
        "producer": [
            { "id": "p", "transactional_id": "shared" },
            { "id": "q", "transactional_id": "shared" },
            { "id": "r", "transactional_id": "own" },
            { "id": "plain" },
        ],
        "call": calls,
    })
}

use serde_json::{Value, json};

use super::{CaseRng, millis};

const CALLS: u32 = 26;

/// The state that a producer's client believes it is in. Being fenced does not change it, so
/// zombies carry on.
#[derive(Clone, Copy)]
enum ProducerState {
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
    let mut rng = CaseRng::new(seed);
    let names = ["p", "q", "r", "plain"];
    let mut states = [
        ProducerState::New,
        ProducerState::New,
        ProducerState::New,
        ProducerState::NotTransactional,
    ];
    let mut calls = Vec::new();
    for index in 1..=CALLS {
        // The second instance comes in late, when there is something to fence.
        let producer =
            rng.pick(if index < CALLS / 3 { &[0, 0, 0, 2] } else { &[0, 0, 0, 1, 1, 1, 2, 2, 3] });
        let verb = match states[producer] {
            _ if rng.one_in(12) => rng.pick(&["init", "begin", "send-offsets", "commit", "abort"]),
            ProducerState::New => "init",
            ProducerState::Ready => "begin",
            ProducerState::Open => rng.pick(&[
                "send",
                "send",
                "send",
                "send",
                "send-offsets",
                "commit",
                "commit",
                "abort",
            ]),
            ProducerState::NotTransactional => "send",
        };
        states[producer] = match (states[producer], verb) {
            (ProducerState::New, "init") | (ProducerState::Open, "commit" | "abort") => {
                ProducerState::Ready
            }
            (ProducerState::Ready, "begin") => ProducerState::Open,
            (state, _) => state,
        };
        let mut call =
            json!({ "at": millis(index * 1000), "producer": names[producer], "do": verb });
        if verb == "send" {
            call["partition"] = rng.pick(&["a", "b"]).into();
            call["value"] = format!("v{index}").into();
        } else if verb == "send-offsets" {
            call["group"] = "g".into();
            call["partition"] = "in".into();
            call["offset"] = rng.below(50).into();
        }
        calls.push(call);
    }
    json!({
        "kind": "kafka",
        "until": millis((CALLS + 1) * 1000),
        "kafka": {
            "protocol": if seed.is_multiple_of(2) { "classic" } else { "v2" },
            "abort_scan": "1s",
        },
        "producer": [
            { "id": "p", "transactional_id": "shared" },
            { "id": "q", "transactional_id": "shared" },
            { "id": "r", "transactional_id": "own" },
            { "id": "plain" },
        ],
        "call": calls,
    })
}

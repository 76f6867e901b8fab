use serde_json::{Value, json};

use super::CaseRng;

/// Two sessions that read, lock, insert and update a few keys around two rows.
///
/// With two, no lock has two waiters to race for it. Nothing is deleted, since InnoDB purges a
/// deleted row at a time of its own choosing, and that moves the gaps.
pub fn sql_script(seed: u64) -> Value {
    let mut rng = CaseRng::new(seed);
    let mut script = Vec::new();
    for _ in 0..16 {
        let session = rng.pick(&["a", "b"]);
        let verbs = ["select", "select", "lock", "lock", "insert", "insert", "update", "end"];
        script.push(match rng.pick(&verbs) {
            "end" => format!("{session} {}", rng.pick(&["commit", "commit", "rollback"])),
            verb => format!("{session} {verb} {}", rng.pick(&[10, 12, 14, 20, 25])),
        });
    }
    script.extend(["a commit", "b commit", "a commit"].map(String::from));
    script.extend([10, 12, 14, 20, 25].map(|key| format!("a select {key}")));
    json!({ "database": "mysql", "rows": [10, 20], "script": script })
}

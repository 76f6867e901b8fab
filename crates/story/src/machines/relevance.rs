//! Which of a node's panels the stage shows, and when. A panel that is not named here shows once it
//! holds something.

use halfwheel_sim::view::Panel;
use halfwheel_view::head::{Relevance, Storage};

const ALWAYS: [&str; 22] = [
    "effects",
    "kafka-in-sync",
    "log-position",
    "subscription",
    "commit-log",
    "coordinator-log",
    "delay-index",
    "delayed-exchange",
    "half-topic",
    "kafka-client",
    "kafka-ladder",
    "kafka-partition",
    "kafka-transactions",
    "orders",
    "outbox",
    "queue",
    "redis-keys",
    "redis-waiting",
    "stock",
    "timer-slots",
    "topic",
    "ttl-queues",
];

const ON_REQUEST: [&str; 11] = [
    "consume-log",
    "firings",
    "ladder-traffic",
    "level-table",
    "op-topic",
    "polls",
    "redis-disk",
    "stock-returns",
    "timer-log",
    "timer-pointer",
    "timer-topic",
];

/// Where a broker keeps a message that no consumer may read yet.
const HIDDEN: [&str; 5] = ["delayed-exchange", "half-topic", "levels", "timer-slots", "ttl-queues"];

fn name(panel: &Panel) -> &'static str {
    panel.key.trim_start_matches("panel.")
}

pub fn relevance(panel: &Panel) -> Relevance {
    match name(panel) {
        name if ALWAYS.contains(&name) => Relevance::Always,
        name if ON_REQUEST.contains(&name) => Relevance::OnRequest,
        _ => Relevance::WhenFilled,
    }
}

pub fn storage(panel: &Panel) -> Storage {
    match name(panel) {
        _ if panel.volatile => Storage::Memory,
        name if HIDDEN.contains(&name) => Storage::Hidden,
        _ => Storage::Disk,
    }
}

#[cfg(test)]
mod tests {
    use halfwheel_text::{Lang, Words};

    use super::*;

    #[test]
    fn the_lists_name_only_panels_that_exist() {
        let words = Words::built_in(Lang::En);
        for name in ALWAYS.iter().chain(&ON_REQUEST).chain(&HIDDEN) {
            assert!(words.find(&format!("panel.{name}")).is_some(), "{name}");
        }
    }
}

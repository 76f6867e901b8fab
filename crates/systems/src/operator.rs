//! The operator's actions that brokers obey.

use halfwheel_sim::action::Action;
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::view::{Gauge, NodeView};

use crate::message::Message;

/// Resends dead letters and discarded half messages.
pub const REPLAY: &str = "replay";
/// Makes a slave the master.
pub const FAIL_OVER: &str = "fail-over";
/// Takes back a timer message before it is due.
pub const RECALL: &str = "recall";

/// Raises an alert about parked messages, if there are any, and offers to replay them all.
pub fn alert_parked(view: &mut NodeView, key: &'static str, count: u64) {
    if count > 0 {
        view.gauges.push(Gauge::Alert { key, count });
        view.gauges.push(Gauge::Offer { key: "action.replay-all", action: Action::new(REPLAY) });
    }
}

/// What an operator replays of some parked messages: the last of those that say the same, by key.
pub(crate) fn without_repeats<T>(parked: Vec<T>, message_of: fn(&T) -> &Message) -> Vec<T> {
    let mut by_key: Map<EntityId, Vec<T>> = Map::default();
    for item in parked {
        let message = message_of(&item);
        let same_key = by_key.get_or_default(message.key);
        same_key.retain(|earlier| !message_of(earlier).says_the_same_as(message));
        same_key.push(item);
    }
    by_key.values_mut().flat_map(std::mem::take).collect()
}

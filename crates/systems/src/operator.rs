//! The operator's actions that brokers obey.

use halfwheel_sim::action::Action;
use halfwheel_sim::view::{Gauge, NodeView};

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

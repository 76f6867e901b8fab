//! `delay = "deliver-after"`: the service sends a message to itself through Pulsar.

use halfwheel_sim::kernel::Routine;
use halfwheel_sim::trace::Arg;
use halfwheel_systems::pulsar;
use halfwheel_systems::pulsar::{Tracker, TrackerConfig};
use halfwheel_systems::queue::publish_later;

use super::{arm_step, on_queue, remaining};
use crate::brokers::queues::TIMEOUTS;
use crate::model::Shop;
use crate::{brokers, settings};

pub(super) fn install(shop: &mut Shop) {
    let tracker = Tracker::new(TrackerConfig {
        tick: shop.scenario.get(&settings::pulsar::TICK),
        is_strict: shop.scenario.get(&settings::pulsar::STRICT),
        is_exclusive: shop.scenario.get(&settings::pulsar::SUBSCRIPTION)
            == settings::pulsar::Subscription::Exclusive,
    });
    on_queue::install(shop, tracker, brokers::pulsar::timeouts_subscription(shop.scenario), &ARM);
}

/// `deliverAfter` is `deliverAt`, worked out on the producer's clock.
pub(super) static ARM: Routine = Routine {
    name: "arm-deliver-after",
    steps: &[arm_step(|scope| {
        let deliver_at = scope.wall() + remaining(scope);
        let request = publish_later(TIMEOUTS, scope.var(), deliver_at);
        scope
            .call_reconnecting(request, pulsar::SEND_TIMEOUT)
            .tell("tracker.sent")
            .with("until", Arg::Instant(deliver_at));
    })],
};

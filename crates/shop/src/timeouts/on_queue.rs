//! A delay store whose queue is acknowledged one message at a time, and the service as its consumer.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::Routine;
use halfwheel_systems::queue::{Consumer, DelayStore, Delaying, QueueConfig};

use super::{ON_TIMEOUT, STORE, install_service};
use crate::model::Shop;

pub(super) fn install<S: DelayStore>(
    shop: &mut Shop,
    store: S,
    config: QueueConfig,
    arm: &'static Routine,
) {
    let listener = &ON_TIMEOUT;
    shop.blueprint.add(STORE.role, Delaying::new(store, &[config])).system = config.system;
    let consumer: &dyn Fn(NodeId) -> Consumer = &|node| {
        Consumer::new(config, node.instance.into(), listener)
            .finding_broker_by(Delaying::<S>::find_broker)
    };
    install_service(shop, arm, consumer);
}

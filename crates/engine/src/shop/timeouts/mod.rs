//! The timeout service, and the ways for it to wait: the values of `delay`.
//!
//! Every mechanism is a routine that arms a timer and a node that waits for it. What happens when
//! it fires is the same for all of them.

mod backed_wheel;
mod cancel;
mod db_polling;
mod on_acked;
mod on_rocketmq;
mod poller;
mod service;
pub mod settings;
mod wheel;
mod zset;

pub use cancel::{fire, handler};
pub(super) use service::release_sender;
pub use service::{arm_step, armed, install_service, remaining};

use super::Shop;
use super::brokers::Group;
use super::settings::{DELAY, Delay};
use crate::Scenario;
use crate::cast::{NodeId, Role};

const STORE: NodeId = Role::DelayStore.first();

/// For a store that is a broker: every instance consumes from it.
fn group(scenario: &Scenario) -> Group {
    Group::new(STORE.role, Role::Timeouts, scenario.get(&settings::INSTANCES))
}

/// Adds the service's instances and the mechanism's store.
pub(super) fn install(shop: &mut Shop) {
    match shop.scenario.get(&DELAY) {
        Delay::Wheel => wheel::install(shop),
        Delay::TopicLadder => crate::kafka::shop::ladder::install(shop),
        Delay::WheelAndZset => backed_wheel::install(shop),
        Delay::RedisZset => zset::install(shop),
        Delay::DbPolling => db_polling::install(shop),
        Delay::DelayLevel => on_rocketmq::install(shop, &on_rocketmq::ARM_LEVEL),
        Delay::TimerMessage => on_rocketmq::install(shop, &on_rocketmq::ARM_TIMER),
        Delay::TtlDlx => on_acked::install_ttl(shop),
        Delay::DelayPlugin => on_acked::install_plugin(shop),
        Delay::DeliverAfter => on_acked::install_pulsar(shop),
        Delay::None => {}
    }
}

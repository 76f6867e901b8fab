//! The timeout service, and the ways for it to wait: the values of `delay`.
//!
//! Every mechanism is a routine that arms a timer and a node that waits for it. What happens when
//! it fires is the same for all of them.

mod backed_wheel;
mod cancel;
mod db_polling;
mod on_pulsar;
mod on_queue;
mod on_rabbitmq;
mod on_rocketmq;
mod poller;
pub mod release;
mod service;
pub mod topic_ladder;
mod wheel;
mod zset;

pub use cancel::{ON_TIMEOUT, tell_cancellation, tell_status_seen};
use halfwheel_sim::cast::NodeId;
pub use service::{arm_step, armed, install_service, remaining};

use crate::model::{FaultNames, Shop};
use crate::role;
use crate::settings::shop::{DELAY, Delay};

const STORE: NodeId = role::DELAY_STORE.first();

/// Adds the service's instances and the mechanism's store.
pub(super) fn install(shop: &mut Shop) {
    match shop.scenario.get(&DELAY) {
        Delay::Wheel => wheel::install(shop),
        Delay::TopicLadder => topic_ladder::install(shop),
        Delay::WheelAndZset => backed_wheel::install(shop),
        Delay::RedisZset => zset::install(shop),
        Delay::DbPolling => db_polling::install(shop),
        Delay::DelayLevel => on_rocketmq::install(shop, &on_rocketmq::ARM_LEVEL),
        Delay::TimerMessage => on_rocketmq::install(shop, &on_rocketmq::ARM_TIMER),
        Delay::TtlDlx => on_rabbitmq::install_ttl(shop),
        Delay::DelayPlugin => on_rabbitmq::install_plugin(shop),
        Delay::DeliverAfter => on_pulsar::install(shop),
        Delay::None => {}
    }
    release::install(shop);
}

pub static NAMES: FaultNames = FaultNames {
    java_steps: &[(role::TIMEOUTS, &["cancel-order", "read-status"])],
    routines: &[
        (role::TIMEOUTS, &wheel::ARM),
        (role::TIMEOUTS, &db_polling::ARM),
        (role::TIMEOUTS, &db_polling::POLL),
        (role::TIMEOUTS, &zset::ARM),
        (role::TIMEOUTS, &zset::REMOVE_FIRST),
        (role::TIMEOUTS, &zset::REMOVE_LAST),
        (role::TIMEOUTS, &zset::SCRIPT),
        (role::TIMEOUTS, &zset::LEASED),
        (role::TIMEOUTS, &backed_wheel::ARM),
        (role::TIMEOUTS, &backed_wheel::FIRE),
        (role::TIMEOUTS, &backed_wheel::RELOAD),
        (role::TIMEOUTS, &on_rocketmq::ARM_LEVEL),
        (role::TIMEOUTS, &on_rocketmq::ARM_TIMER),
        (role::TIMEOUTS, &on_rabbitmq::ARM_MESSAGE_TTL),
        (role::TIMEOUTS, &on_rabbitmq::ARM_QUEUE_TTL),
        (role::TIMEOUTS, &on_rabbitmq::ARM_PLUGIN),
        (role::TIMEOUTS, &on_pulsar::ARM),
    ],
    ..FaultNames::NONE
};

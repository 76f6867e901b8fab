//! The timeout service, and the ways for it to wait: the values of `delay`.
//!
//! Every mechanism is a routine that arms a timer and a node that waits for it. What happens when
//! it fires is the same for all of them.

mod backed_wheel;
mod cancel;
mod db_polling;
mod poller;
mod service;
pub mod settings;
mod wheel;
mod zset;

pub use cancel::{fire, handler};
pub use service::{arm_step, armed, install_service, remaining};

use super::Shop;
use super::settings::{DELAY, Delay};
use crate::cast::{NodeId, Role};

const STORE: NodeId = Role::DelayStore.first();

/// Adds the service's instances and the mechanism's store.
pub(super) fn install(shop: &mut Shop) {
    match shop.scenario.get(&DELAY) {
        Delay::Wheel => wheel::install(shop),
        Delay::TopicLadder => crate::kafka::shop::ladder::install(shop),
        Delay::WheelAndZset => backed_wheel::install(shop),
        Delay::RedisZset => zset::install(shop),
        Delay::DbPolling => db_polling::install(shop),
        _ => {}
    }
}

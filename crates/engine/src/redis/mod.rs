//! Redis 7 on one node: strings that expire, sorted sets, two Lua scripts, snapshots and the append-only file.

mod command;
mod data;
mod server;

pub use command::{Command, Key, Reply, Set, call, call_briefly, call_over_network};
pub use server::Redis;

use crate::scenario::{Part, Scenario, Setting};
use crate::shop::settings::{DELAY, Delay, is_shop};
use crate::shop::stock::uses_redis;

pub static APPEND_ONLY: Setting<bool> = Setting::flag("redis.append_only").real("appendonly").when(is_used);

pub static PART: Part =
    Part { settings: &[&APPEND_ONLY.spec], messages: &[command::REQUEST, command::REPLY], ..Part::EMPTY };

fn is_used(scenario: &Scenario) -> bool {
    uses_redis(scenario)
        || (is_shop(scenario) && matches!(scenario.get(&DELAY), Delay::RedisZset | Delay::WheelAndZset))
}

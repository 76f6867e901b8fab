//! The keys of `[redis]`.

use halfwheel_sim::scenario::{Part, Scenario, Setting};

use super::consumer::any_service;
use super::shop::{DELAY, Delay, is_shop};
use super::stock::uses_redis;

pub static APPEND_ONLY: Setting<bool> =
    Setting::flag("redis.append_only").real("appendonly").when(is_used);

pub(super) static PART: Part = Part { settings: &[&APPEND_ONLY.spec], ..Part::EMPTY };

fn is_used(scenario: &Scenario) -> bool {
    any_service(scenario, uses_redis)
        || (is_shop(scenario)
            && matches!(scenario.get(&DELAY), Delay::RedisZset | Delay::WheelAndZset))
}

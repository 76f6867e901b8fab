//! The keys of `[redis]`.

use halfwheel_sim::scenario::{Part, Scenario, Setting};
use halfwheel_spring::Use;

use super::code;
use super::consumer::any_service;
use super::shop::{DELAY, Delay, is_shop};
use super::stock::uses_redis;

pub static APPEND_ONLY: Setting<bool> =
    Setting::flag("redis.append_only").real("appendonly").when(is_used);

pub(super) static PART: Part = Part { settings: &[&APPEND_ONLY.spec], ..Part::EMPTY };

fn is_used(scenario: &Scenario) -> bool {
    any_service(scenario, uses_redis)
        || code::uses(scenario, Use::Redis)
        || (is_shop(scenario)
            && matches!(scenario.get(&DELAY), Delay::RedisZset | Delay::WheelAndZset))
}

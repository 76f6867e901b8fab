//! The stock service's own code: what it does with a delivery, whichever broker brought it.

mod consume_log;
mod dedupe;
mod instance;
mod ladder;
pub mod receipt;
pub mod release;
mod scaling;
mod work;

use halfwheel_sim::kernel::{Exception, Routine, Step};
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::redis::{Redis, RedisConfig};
pub use instance::add_instances;

use crate::model::facts::{AttemptOutcome, Fact};
use crate::model::{FaultNames, Shop};
use crate::role;
use crate::settings::outbox::wants_receipts;
use crate::settings::redis::APPEND_ONLY;
use crate::settings::stock::{DEDUPE, has_ladder, uses_redis};

pub const SOLD_OUT: Exception = Exception("exception.sold-out");

pub(super) fn install(shop: &mut Shop) {
    shop.stock_tables.extend(dedupe::table(shop.scenario.get(&DEDUPE)));
    if has_ladder(shop.scenario) {
        shop.stock_tables.push(&ladder::MANUAL);
    }
    if uses_redis(shop.scenario) {
        let config = RedisConfig { append_only: shop.scenario.get(&APPEND_ONLY), sorted_set: None };
        shop.blueprint.add(role::REDIS, Redis::new(config)).system = "redis";
    }
}

/// The listener. It takes a [`halfwheel_systems::Message`] as a local, and returns if the message
/// is done with or else throws.
pub fn handler(scenario: &Scenario) -> &'static Routine {
    if has_ladder(scenario) { &ladder::LADDER } else { one_attempt(scenario) }
}

fn one_attempt(scenario: &Scenario) -> &'static Routine {
    if wants_receipts(scenario) { &receipt::WITH_RECEIPT } else { &ON_MESSAGE }
}

/// One attempt at a message, less the receipt that an outbox may ask for.
pub(super) static ON_MESSAGE: Routine = Routine {
    name: "on-message",
    steps: &[
        Step::plain("receive", |scope| {
            Fact::Delivered.of(scope.entity(), scope);
            AttemptOutcome::Unfinished.log(scope);
            scope.run(dedupe::policy(scope.scenario()));
        })
        .then(|scope| scope.finish())
        .catch("on-message"),
        Step::plain("on-message", |scope| {
            AttemptOutcome::Failed.log(scope);
            scope.hang_up();
            scope.throw(scope.caught().expect("only a failure leads here"));
        }),
    ],
};

pub static NAMES: FaultNames = FaultNames {
    routines: &[
        (role::STOCK, &dedupe::NO_DEDUPE),
        (role::STOCK, &dedupe::UNIQUE_KEY),
        (role::STOCK, &dedupe::UNIQUE_KEY_LAST),
        (role::STOCK, &dedupe::LOOK_THEN_WRITE),
        (role::STOCK, &dedupe::REDIS_FIRST),
        (role::STOCK, &dedupe::REDIS_THEN_UNIQUE_KEY),
        (role::STOCK, &dedupe::UNIQUE_KEY_THEN_REDIS),
        (role::STOCK, &dedupe::DELETE_KEY),
        (role::STOCK, &work::LOOK_UP_ORDER),
        (role::STOCK, &work::SEND_EMAIL),
        (role::STOCK, &ladder::LADDER),
        (role::STOCK, &ladder::REPLAY_MANUAL),
    ],
    ..FaultNames::NONE
};

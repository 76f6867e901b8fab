//! The stock service's own code: what it does with a delivery, whichever broker brought it. Each
//! `[[consumer]]` runs the same code, with its own settings and database.

mod consume_log;
mod dedupe;
mod instance;
mod ladder;
pub mod receipt;
pub mod release;
mod scaling;
mod work;

use halfwheel_sim::cast::{NodeId, Role};
use halfwheel_sim::kernel::{Ctx, Exception, Routine, Scope, Step};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::EventBuilder;
use halfwheel_systems::database::{Database, DatabaseConfig};
use halfwheel_systems::redis::{Redis, RedisConfig};
pub use instance::add_instances;

use crate::model::facts::{AttemptOutcome, Fact};
use crate::model::tables::EFFECTS;
use crate::model::{FaultNames, Shop};
use crate::settings::consumer::{Service, any_service};
use crate::settings::outbox::wants_receipts;
use crate::settings::redis::APPEND_ONLY;
use crate::settings::stock::{DEDUPE, has_ladder, uses_redis};
use crate::{role, settings};

pub const SOLD_OUT: Exception = Exception("exception.sold-out");

pub(super) fn install(shop: &mut Shop) {
    let config = DatabaseConfig {
        product: settings::database::product(shop.scenario),
        ..DatabaseConfig::default()
    };
    for Service { role, settings, .. } in &shop.services {
        let own = dedupe::table(settings.get(&DEDUPE))
            .into_iter()
            .chain(has_ladder(settings).then_some(&ladder::MANUAL));
        if *role == role::STOCK {
            shop.stock_tables.extend(own);
        } else {
            let tables: Vec<_> = std::iter::once(&EFFECTS).chain(own).collect();
            Database::install(&mut shop.blueprint, role::database_of(*role).role, &tables, config);
        }
    }
    if any_service(shop.scenario, uses_redis) {
        let config = RedisConfig { append_only: shop.scenario.get(&APPEND_ONLY), sorted_set: None };
        shop.blueprint.add(role::REDIS, Redis::new(config)).system = "redis";
    }
}

/// The database of the service that is running.
fn own_database(ctx: &Ctx) -> NodeId {
    role::database_of(ctx.me.role)
}

/// Tells of a statement in that database.
fn tell_of_database<'s>(scope: &'s mut Scope, key: &'static str) -> EventBuilder<'s> {
    let database = own_database(scope);
    scope.tell(key).toward(database)
}

/// The listener. It takes a [`halfwheel_systems::Message`] as a local, and returns if the message
/// is done with or else throws.
pub fn handler(service: &Service) -> &'static Routine {
    if has_ladder(&service.settings) {
        &ladder::LADDER
    } else {
        one_attempt(service.role, &service.settings)
    }
}

/// Only the stock service sends receipts.
fn one_attempt(service: Role, scenario: &Scenario) -> &'static Routine {
    if service == role::STOCK && wants_receipts(scenario) {
        &receipt::WITH_RECEIPT
    } else {
        &ON_MESSAGE
    }
}

/// One attempt at a message, less the receipt that an outbox may ask for.
pub(super) static ON_MESSAGE: Routine = Routine {
    name: "on-message",
    steps: &[
        Step::plain("receive", |scope| {
            if scope.me.role == role::STOCK {
                Fact::Delivered.of(scope.entity(), scope);
            }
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
        (role::STOCK, &dedupe::LOCK_THEN_WRITE),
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

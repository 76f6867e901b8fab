//! The stock service's own code: what it does with a delivery, whichever broker brought it. Each
//! `[[consumer]]` runs the same code, with its own settings and database.

mod consume_log;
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
use halfwheel_spring::{EntryKind, Listener, Use, built_in};
use halfwheel_systems::database::{Database, DatabaseConfig, Table};
use halfwheel_systems::redis::{Redis, RedisConfig};
pub use instance::add_instances;
pub use work::PREPARE;

use crate::java::tables;
use crate::model::facts::{AttemptOutcome, Fact};
use crate::model::tables::EFFECTS;
use crate::model::{FaultNames, Shop};
use crate::settings::code;
use crate::settings::consumer::{Service, any_service};
use crate::settings::outbox::wants_receipts;
use crate::settings::redis::APPEND_ONLY;
use crate::settings::stock::{DEDUPE, Dedupe, has_built_in_listener, has_ladder, uses_redis};
use crate::{java, role, settings};

pub const SOLD_OUT: Exception = Exception("exception.sold-out");

pub(super) fn install(shop: &mut Shop) {
    let config = DatabaseConfig {
        product: settings::database::product(shop.scenario),
        ..DatabaseConfig::default()
    };
    for Service { role, settings, .. } in &shop.services {
        let own = dedupe_table(settings)
            .into_iter()
            .chain(has_ladder(settings).then_some(&ladder::MANUAL));
        if *role == role::STOCK {
            shop.stock_tables.extend(own);
        } else {
            let tables: Vec<_> = std::iter::once(&EFFECTS).chain(own).collect();
            let tables = shop.with_own_tables(role::database_of(*role).role, &tables);
            Database::install(&mut shop.blueprint, role::database_of(*role).role, &tables, config);
        }
    }
}

fn dedupe_table(settings: &Scenario) -> Option<&'static Table> {
    let name = match settings.get(&DEDUPE) {
        Dedupe::None | Dedupe::RedisFirst => return None,
        Dedupe::LookThenWrite => tables::UNINDEXED_RECORD,
        _ => tables::CONSUME_RECORD,
    };
    has_built_in_listener(settings).then(|| tables::named(name, settings))
}

pub(super) fn install_redis(shop: &mut Shop) {
    if any_service(shop.scenario, uses_redis) || code::uses(shop.scenario, Use::Redis) {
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
            java::enter(scope, &EntryKind::Consume(Listener::default()));
        })
        .then(|scope| {
            let outcome = java::take_outcome(scope);
            AttemptOutcome::Skipped.log(scope);
            if !*outcome.has_worked && !built_in::has_line(*outcome.line) {
                scope.set_line(*outcome.line);
                let deducts = code::uses(scope.scenario(), Use::Deduct);
                scope
                    .tell(if deducts { "java.returned" } else { "java.finished" })
                    .with("line", *outcome.line);
                scope.set_line(0);
            }
            scope.finish();
        })
        .catch("on-message"),
        Step::plain("on-message", |scope| {
            java::take_outcome(scope);
            AttemptOutcome::Failed.log(scope);
            scope.throw(scope.caught().expect("only a failure leads here"));
        }),
    ],
};

pub static NAMES: FaultNames = FaultNames {
    java_steps: &[(
        role::STOCK,
        &["deduct", "dedupe", "insert-key", "read-cache", "write-cache", "delete-key"],
    )],
    routines: &[
        (role::STOCK, &work::LOOK_UP_ORDER),
        (role::STOCK, &work::SEND_EMAIL),
        (role::STOCK, &ladder::LADDER),
        (role::STOCK, &ladder::REPLAY_MANUAL),
    ],
    ..FaultNames::NONE
};

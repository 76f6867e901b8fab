//! The stock service's own code: what it does with a delivery, whichever broker brought it.

mod consume_log;
mod dedupe;
mod instance;
mod ladder;
pub mod scaling;
mod settings;
mod work;

pub use consume_log::{Attempt, Outcome};
pub use instance::add_instances;
pub use settings::*;

use super::judge::Fact;
use super::{Shop, outbox};
use crate::cast::{NodeId, Role};
use crate::kernel::{Exception, Routine, Step};
use crate::redis::Redis;
use crate::scenario::Scenario;

pub const STOCK_DB: NodeId = Role::StockDb.first();
pub const SOLD_OUT: Exception = Exception("exception.sold-out");

pub(super) fn install(shop: &mut Shop) {
    shop.stock_tables.extend(dedupe::table(shop.scenario.get(&DEDUPE)));
    if has_ladder(shop.scenario) {
        shop.stock_tables.push(&ladder::MANUAL);
    }
    if uses_redis(shop.scenario) {
        Redis::install(shop, Role::Redis);
    }
}

/// The listener. It takes a [`super::brokers::Letter`] as a local, and returns if the message is done with or else throws.
pub fn handler(scenario: &Scenario) -> &'static Routine {
    if has_ladder(scenario) { &ladder::LADDER } else { one_attempt(scenario) }
}

fn one_attempt(scenario: &Scenario) -> &'static Routine {
    if outbox::wants_receipts(scenario) { &outbox::WITH_RECEIPT } else { &ON_MESSAGE }
}

/// One attempt at a message, less the receipt that an outbox may ask for.
pub(super) static ON_MESSAGE: Routine = Routine {
    name: "on-message",
    role: Role::Stock,
    steps: &[
        Step::plain("receive", |scope| {
            Fact::Delivered.of(scope.order(), scope);
            Outcome::Unfinished.log(scope);
            scope.run(dedupe::policy(scope.scenario()));
        })
        .then(|scope| scope.finish())
        .catch("on-message"),
        Step::plain("on-message", |scope| {
            Outcome::Failed.log(scope);
            scope.hang_up();
            scope.throw(scope.caught().expect("only a failure leads here"));
        }),
    ],
};

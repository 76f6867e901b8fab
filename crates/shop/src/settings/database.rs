//! The keys that choose the database, and its replica.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Scenario, Setting, Shape};
use halfwheel_sim::time::{MAX_DURATION, Millis, SECOND};
use halfwheel_systems::database::{DEFAULT_LOCK_WAIT_TIMEOUT, Product};

use super::code;
use super::release::Release;
use super::shop::{Delay, is_shop};
use super::timeouts::waits_by;
use crate::role;

choices! { pub enum DatabaseProduct { PostgreSql = "postgresql", MySql = "mysql" } }

pub static DATABASE: Setting<DatabaseProduct> =
    Setting::choice("database", DatabaseProduct::NAMES).when(is_shop).or_else(|scenario| {
        if code::has_code(scenario) { DatabaseProduct::MySql } else { DatabaseProduct::PostgreSql }
            .into()
    });
static LOCK_WAIT_TIMEOUT: Setting<Millis> = Setting::new(
    "mysql.lock_wait_timeout",
    Shape::Duration { min: SECOND as i64, max: MAX_DURATION as i64 },
)
.or(DEFAULT_LOCK_WAIT_TIMEOUT)
.real("innodb_lock_wait_timeout")
.when(is_mysql);
/// How far behind the replica of `orders-db` is. Absent means that there is none.
static REPLICA_LAG: Setting<Option<Millis>> =
    Setting::duration("orders.replica_lag").when(has_plain_reader);

pub(super) static PART: Part =
    Part { settings: &[&DATABASE.spec, &LOCK_WAIT_TIMEOUT.spec, &REPLICA_LAG.spec], ..Part::EMPTY };

pub fn is_mysql(scenario: &Scenario) -> bool {
    is_shop(scenario) && scenario.get(&DATABASE) == DatabaseProduct::MySql
}

pub(crate) fn product(scenario: &Scenario) -> Product {
    if is_mysql(scenario) {
        Product::MySql { lock_wait_timeout: scenario.get(&LOCK_WAIT_TIMEOUT) }
    } else {
        Product::PostgreSql
    }
}

pub(crate) fn replica_lag(scenario: &Scenario) -> Option<Millis> {
    scenario.get(&REPLICA_LAG).filter(|_| has_plain_reader(scenario))
}

/// Where check-backs and pollers send their plain reads of `orders-db`.
pub(crate) fn reader(scenario: &Scenario) -> NodeId {
    if replica_lag(scenario).is_some() { role::ORDERS_REPLICA } else { role::ORDERS_DB }.first()
}

fn has_plain_reader(scenario: &Scenario) -> bool {
    super::half_message::is_used(scenario)
        || code::has_jobs(scenario)
        || super::outbox::polls(scenario)
        || waits_by(scenario, Delay::DbPolling)
        || super::reconcile::period(scenario).is_some()
        || super::release::policy(scenario) == Release::Retried
}

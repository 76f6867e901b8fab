//! `publish = "outbox"`: the order and its message commit together, and a relay sends the message
//! later.

mod log_relay;
pub mod relay;
mod sql;
mod table;

use std::sync::Arc;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::database::{Insert, Row, Sql};
pub use sql::RelayOperation;

use crate::model::{FaultNames, Shop};
use crate::settings::outbox::{RELAYS, selects_by_status, tails_log};
use crate::stock::receipt::RECEIPT;
use crate::{orders, role};

pub(super) fn install(shop: &mut Shop) {
    orders::install(shop);
    if tails_log(shop.scenario) {
        shop.orders_tables.push(&log_relay::MESSAGES);
        shop.blueprint.add(role::RELAY, log_relay::LogRelay::default());
        return;
    }
    shop.orders_tables.extend([
        &table::OUTBOX,
        &table::TO_SEND,
        &table::FINISHED,
        &table::BY_ORDER,
    ]);
    if !selects_by_status(shop.scenario) {
        shop.orders_tables.push(&table::CURSOR);
    }
    for _ in 0..shop.scenario.get(&RELAYS) {
        shop.blueprint.add(role::RELAY, relay::Relay::default());
    }
}

/// The statement that adds an order's message to the table.
pub fn append(order: EntityId, scenario: &Scenario) -> Arc<dyn Sql> {
    if tails_log(scenario) {
        Arc::new(Insert(&log_relay::MESSAGES, order.key(), Row::of(order, 0)))
    } else {
        Arc::new(sql::Append(order))
    }
}

pub static NAMES: FaultNames = FaultNames {
    messages: &[RECEIPT],
    java_steps: &[
        (role::ORDERS, &["insert-outbox"]),
        (role::RELAY, &["claim", "relay-send", "mark-sent"]),
    ],
    ..FaultNames::NONE
};

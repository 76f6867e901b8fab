//! `publish = "outbox"`: the order and its message commit together, and a relay sends the message
//! later.

mod log_relay;
mod relay;
mod sql;
mod table;

use halfwheel_sim::kernel::{Routine, Step};
use halfwheel_systems::database;
use halfwheel_systems::database::{Insert, Row};

use crate::model::local::ORDERS_DB;
use crate::model::{FaultNames, Shop, local};
use crate::settings::outbox::{RELAYS, selects_by_status, tails_log};
use crate::stock::receipt::{RECEIPT, WITH_RECEIPT};
use crate::{orders, role};

pub(super) fn install(shop: &mut Shop) {
    orders::install(shop, &PLACE);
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

static PLACE: Routine = Routine {
    name: "outbox",
    steps: &[
        local::INSERT_ORDER.catch("roll-back"),
        Step::new("insert-outbox", |scope| {
            let order = scope.entity();
            if tails_log(scope.scenario()) {
                database::execute(
                    scope,
                    ORDERS_DB,
                    Insert(&log_relay::MESSAGES, order.key(), Row::of(order, 0)),
                );
            } else {
                database::execute(scope, ORDERS_DB, sql::Append(order));
            }
        })
        .catch("roll-back"),
        local::WORK.catch("roll-back"),
        local::COMMIT
            .then(|scope| _ = scope.tell("outbox.committed").toward(ORDERS_DB))
            .catch("roll-back"),
        local::AFTER_COMMIT,
        Step::plain("return", |scope| scope.finish()),
        local::ROLL_BACK,
    ],
};

pub static NAMES: FaultNames = FaultNames {
    messages: &[RECEIPT],
    routines: &[
        (role::ORDERS, &PLACE),
        (role::STOCK, &WITH_RECEIPT),
        (role::RELAY, &relay::SEND_THEN_MARK),
        (role::RELAY, &relay::MARK_THEN_SEND),
        (role::RELAY, &relay::MAINTENANCE),
        (role::RELAY, &log_relay::TAIL),
    ],
};

//! `publish = "outbox"`: the order and its message commit together, and a relay sends the message
//! later.

mod relay;
mod sql;
mod table;

use halfwheel_sim::kernel::{Routine, Step};
use halfwheel_systems::database;

use crate::model::local::ORDERS_DB;
use crate::model::{FaultNames, Shop, local};
use crate::settings::outbox::{RELAYS, selects_by_status};
use crate::stock::receipt::{RECEIPT, WITH_RECEIPT};
use crate::{orders, role};

pub(super) fn install(shop: &mut Shop) {
    orders::install(shop, &PLACE);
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
            let insert = sql::Append(scope.entity());
            database::execute(scope, ORDERS_DB, insert);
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
    ],
};

//! A saga's steps and their compensations, as the two services write them. Each commits at once.

use halfwheel_sim::kernel::{Routine, Step};
use halfwheel_systems::database;
use halfwheel_systems::database::{Delete, QueryResult};

use super::branch::{RECEIVE, WORK, take_stock, tell_either, write};
use super::{branch, fence};
use crate::model::local;
use crate::model::local::ORDERS_DB;
use crate::model::tables::{ORDERS, OrderStatus};

pub(super) static CREATE_ORDER: Routine = Routine {
    name: "saga-order",
    steps: &[
        fence::CHECK,
        local::INSERT_ORDER,
        local::WORK,
        Step::new("local-commit", |scope| _ = database::commit(scope, ORDERS_DB))
            .then(|scope| _ = scope.tell("saga.order-visible").toward(ORDERS_DB)),
        local::AFTER_COMMIT,
    ],
};

pub(super) static DELETE_ORDER: Routine = Routine {
    name: "saga-delete-order",
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("undo-order", |scope| write(scope, Delete(&ORDERS, scope.entity().key()))).then(
            |scope| {
                let was_paid =
                    OrderStatus::of(scope.reply::<QueryResult>().row()) == OrderStatus::Paid;
                let key = if was_paid { "saga.paid-order-deleted" } else { "saga.order-deleted" };
                tell_either(scope, key, "branch.nothing-to-undo");
            },
        ),
    ],
};

pub(super) static DEDUCT: Routine = Routine {
    name: "saga-stock",
    steps: &[
        RECEIVE,
        fence::CHECK,
        WORK,
        Step::new("deduct", |scope| take_stock(scope, 1, 0))
            .then(|scope| branch::tell_if_moved(scope, "stock.deducted")),
    ],
};

pub(super) static RESTOCK: Routine = Routine {
    name: "saga-restock",
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("give-back", |scope| branch::give_back(scope, 1, 0))
            .then(|scope| branch::tell_given_back(scope, "saga.restocked")),
    ],
};

//! A saga's steps and their compensations, as the two services write them. Each commits at once.

use super::branch::{self, RECEIVE, WORK, take_stock, tell_either, write};
use super::fence;
use crate::cast::Role;
use crate::database::{self, Answer, Delete};
use crate::kernel::{Routine, Step};
use crate::shop::local::{self, ORDERS_DB};
use crate::shop::tables::{ORDERS, Status};

pub(super) static CREATE_ORDER: Routine = Routine {
    name: "saga-order",
    role: Role::Orders,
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
    role: Role::Orders,
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("undo-order", |scope| write(scope, Delete(&ORDERS, scope.order().key()))).then(|scope| {
            let was_paid = Status::of(scope.reply::<Answer>().row()) == Status::Paid;
            let key = if was_paid { "saga.paid-order-deleted" } else { "saga.order-deleted" };
            tell_either(scope, key, "branch.nothing-to-undo");
        }),
    ],
};

pub(super) static DEDUCT: Routine = Routine {
    name: "saga-stock",
    role: Role::Stock,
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
    role: Role::Stock,
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("give-back", |scope| branch::give_back(scope, 1, 0))
            .then(|scope| branch::tell_given_back(scope, "saga.restocked")),
    ],
};

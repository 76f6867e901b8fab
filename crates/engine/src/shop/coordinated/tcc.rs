//! Try, Confirm and Cancel, as the two services write them.

use super::branch::{self, RECEIVE, WORK, take_stock, tell_either, write};
use super::fence;
use crate::cast::{OrderId, Role};
use crate::database::{self, Answer, Blocked, Delete, Insert, Sql, Table, Tx};
use crate::kernel::{Routine, Step};
use crate::shop::local::{self, ORDERS_DB};
use crate::shop::tables::ORDERS;

/// Orders that nobody can see or pay for yet. A row becomes the order's own when it is confirmed.
pub static DRAFTS: Table = Table {
    name: "order_draft",
    title: "panel.drafts",
    columns: &["id"],
    show: |_, row| vec![row.order().into()],
    on_commit: |_, _| {},
};

#[derive(Hash)]
struct Publish(OrderId);

impl Sql for Publish {
    fn name(&self) -> &'static str {
        "update"
    }

    fn run(&self, tx: &mut Tx) -> Result<Answer, Blocked> {
        let id = self.0.key();
        let Some(draft) = tx.read(&DRAFTS, id) else { return Ok(Answer::changed(false)) };
        tx.lock(&DRAFTS, id)?;
        tx.insert(&ORDERS, id, draft)?;
        tx.write(&DRAFTS, id, None).map(|()| Answer::changed(true))
    }
}

pub(super) static DRAFT_ORDER: Routine = Routine {
    name: "try-order",
    role: Role::Orders,
    steps: &[
        fence::CHECK,
        Step::new("insert-order", |scope| {
            let insert = Insert(&DRAFTS, scope.order().key(), local::order_row(scope));
            database::execute(scope, ORDERS_DB, insert);
        }),
        local::WORK,
        Step::new("local-commit", |scope| _ = database::commit(scope, ORDERS_DB))
            .then(|scope| _ = scope.tell("tcc.drafted").toward(ORDERS_DB)),
        local::AFTER_COMMIT,
    ],
};

pub(super) static CONFIRM_ORDER: Routine = Routine {
    name: "confirm-order",
    role: Role::Orders,
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("confirm-order", |scope| write(scope, Publish(scope.order())))
            .then(|scope| tell_either(scope, "tcc.order-confirmed", "tcc.no-draft")),
    ],
};

pub(super) static DISCARD_DRAFT: Routine = Routine {
    name: "discard-draft",
    role: Role::Orders,
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("undo-order", |scope| write(scope, Delete(&DRAFTS, scope.order().key())))
            .then(|scope| tell_either(scope, "tcc.draft-discarded", "branch.nothing-to-undo")),
    ],
};

pub(super) static RESERVE: Routine = Routine {
    name: "try-stock",
    role: Role::Stock,
    steps: &[
        RECEIVE,
        fence::CHECK,
        WORK,
        Step::new("reserve", |scope| take_stock(scope, 0, 1))
            .then(|scope| branch::tell_if_moved(scope, "tcc.reserved")),
    ],
};

pub(super) static CONFIRM_STOCK: Routine = Routine {
    name: "confirm-stock",
    role: Role::Stock,
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("deduct", |scope| take_stock(scope, 1, -1))
            .then(|scope| branch::tell_if_moved(scope, "tcc.stock-confirmed")),
    ],
};

pub(super) static RELEASE: Routine = Routine {
    name: "cancel-stock",
    role: Role::Stock,
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("give-back", |scope| branch::give_back(scope, 0, 1))
            .then(|scope| branch::tell_given_back(scope, "tcc.released")),
    ],
};

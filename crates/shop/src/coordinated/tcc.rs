//! Try, Confirm and Cancel, as the two services write them.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Routine, Step};
use halfwheel_systems::database;
use halfwheel_systems::database::{Blocked, Delete, Insert, QueryResult, Sql, Tx};

use super::branch::{RECEIVE, WORK, take_stock, tell_either, write};
use super::{branch, fence};
use crate::model::local;
use crate::model::local::ORDERS_DB;
use crate::model::tables::{DRAFTS, ORDERS};

#[derive(Hash)]
struct PublishDraft(EntityId);

impl Sql for PublishDraft {
    fn name(&self) -> &'static str {
        "update"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let id = self.0.key();
        let Some(draft) = tx.read(&DRAFTS, id) else { return Ok(QueryResult::changed(false)) };
        tx.lock(&DRAFTS, id)?;
        tx.insert(&ORDERS, id, draft)?;
        tx.write(&DRAFTS, id, None).map(|()| QueryResult::changed(true))
    }
}

pub(super) static DRAFT_ORDER: Routine = Routine {
    name: "try-order",
    steps: &[
        fence::CHECK,
        Step::new("insert-order", |scope| {
            let insert = Insert(&DRAFTS, scope.entity().key(), local::order_row(scope));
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
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("confirm-order", |scope| write(scope, PublishDraft(scope.entity())))
            .then(|scope| tell_either(scope, "tcc.order-confirmed", "tcc.no-draft")),
    ],
};

pub(super) static DISCARD_DRAFT: Routine = Routine {
    name: "discard-draft",
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("undo-order", |scope| write(scope, Delete(&DRAFTS, scope.entity().key())))
            .then(|scope| tell_either(scope, "tcc.draft-discarded", "branch.nothing-to-undo")),
    ],
};

pub(super) static RESERVE: Routine = Routine {
    name: "try-stock",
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
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("deduct", |scope| take_stock(scope, 1, -1))
            .then(|scope| branch::tell_if_moved(scope, "tcc.stock-confirmed")),
    ],
};

pub(super) static RELEASE: Routine = Routine {
    name: "cancel-stock",
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("give-back", |scope| branch::give_back(scope, 0, 1))
            .then(|scope| branch::tell_given_back(scope, "tcc.released")),
    ],
};

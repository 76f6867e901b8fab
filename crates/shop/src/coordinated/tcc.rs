//! Try, Confirm and Cancel, as the two services write them.

use std::sync::Arc;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Routine, Scope, Step};
use halfwheel_systems::database;
use halfwheel_systems::database::{Blocked, Delete, Insert, QueryResult, Sql, TransactionEnd, Tx};

use super::branch::{RECEIVE, WORK, take_stock, tell_either, write};
use super::{branch, fence};
use crate::model::local;
use crate::model::local::ORDERS_DB;
use crate::model::tables::{DRAFTS, MoveStock, ORDERS, STOCK, STOCK_DB, STOCK_LOG};
use crate::settings::coordinated::TCC_BUSINESS_KEY;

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

/// A change that goes by the order's own reservation: one is made only if the order has taken no stock,
/// and used only if there is one. Otherwise the statement succeeds, and answers with no row.
#[derive(Hash)]
struct ByBusinessKey(MoveStock);

impl Sql for ByBusinessKey {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        tx.lock(&STOCK, 0)?;
        let [sold, reserved, _] =
            tx.read(&STOCK_LOG, self.0.order.key()).unwrap_or_default().values;
        let is_due = if self.0.reserved > 0 { sold + reserved <= 0 } else { reserved > 0 };
        if is_due { self.0.run(tx) } else { Ok(QueryResult::changed(true)) }
    }
}

fn move_once(scope: &mut Scope, sold: i64, reserved: i64) {
    if !scope.get(&TCC_BUSINESS_KEY) {
        return take_stock(scope, sold, reserved);
    }
    let change = Arc::new(ByBusinessKey(branch::move_stock(scope, sold, reserved)));
    database::submit(scope, STOCK_DB, change, TransactionEnd::CommitIfChanged);
}

fn tell_moved(scope: &mut Scope, moved: &'static str, passed: &'static str) {
    let QueryResult { count, rows } = scope.reply();
    match rows.first() {
        None if count > 0 => _ = scope.tell(passed).toward(STOCK_DB),
        Some((_, log)) if moved == "tcc.reserved" && log.values[1] > 1 => {
            _ = scope.tell("tcc.reserved-again").toward(STOCK_DB)
        }
        _ => branch::tell_if_moved(scope, moved),
    }
}

pub(super) static DRAFT_ORDER: Routine = Routine {
    name: "try-order",
    steps: &[
        branch::REGISTER_BRANCH,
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
        branch::REGISTER_BRANCH,
        RECEIVE,
        fence::CHECK,
        WORK,
        Step::new("reserve", |scope| move_once(scope, 0, 1))
            .then(|scope| tell_moved(scope, "tcc.reserved", "tcc.already-reserved")),
    ],
};

pub(super) static CONFIRM_STOCK: Routine = Routine {
    name: "confirm-stock",
    steps: &[
        fence::CHECK,
        fence::SKIP,
        Step::new("deduct", |scope| move_once(scope, 1, -1))
            .then(|scope| tell_moved(scope, "tcc.stock-confirmed", "tcc.nothing-reserved")),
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

//! The work that every dedupe policy guards: preparing an order, and deducting its stock.

use std::sync::Arc;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Exception, Routine, Step};
use halfwheel_systems::database;
use halfwheel_systems::database::{Blocked, QueryResult, Read, Row, Sql, TransactionEnd, Tx};

use super::{SOLD_OUT, own_database, tell_of_database};
use crate::checker::ShopChecker;
use crate::model::facts::{AttemptOutcome, Fact};
use crate::model::local::ORDERS_DB;
use crate::model::tables::{EFFECTS, MoveStock, ORDERS};
use crate::role;
use crate::settings::stock::{EMAIL, LOOK_UP, TAKES, UNITS};

const NO_SUCH_ORDER: Exception = Exception("exception.no-such-order");

pub(super) const WORK: Step = Step::plain("work", |scope| scope.run(&PREPARE));

static PREPARE: Routine = Routine {
    name: "prepare-order",
    steps: &[
        Step::plain("look-up", |scope| {
            if scope.get(&LOOK_UP) {
                scope.run(&LOOK_UP_ORDER);
            }
        }),
        Step::plain("email", |scope| {
            if scope.get(&EMAIL) {
                scope.run(&SEND_EMAIL);
            }
        }),
        Step::plain("work", |scope| scope.sleep(scope.get(&TAKES))),
    ],
};

pub(super) static LOOK_UP_ORDER: Routine = Routine {
    name: "look-up-order",
    steps: &[Step::new("look-up", |scope| {
        let read = Read(&ORDERS, scope.entity().key());
        database::query(scope, ORDERS_DB, read);
    })
    .then(|scope| {
        if scope.reply::<QueryResult>().row().is_none() {
            scope.tell("stock.no-such-order").toward(ORDERS_DB);
            scope.throw(NO_SUCH_ORDER);
        }
    })],
};

pub(super) static SEND_EMAIL: Routine = Routine {
    name: "send-email",
    steps: &[Step::new("email", |scope| {
        if scope.me.role != role::STOCK {
            scope.tell("stock.emailed");
            return;
        }
        let is_repeat = scope
            .checker::<ShopChecker>()
            .is_some_and(|checker| checker.history().of(scope.entity()).emails > 0);
        scope.tell(if is_repeat { "stock.emailed-again" } else { "stock.emailed" });
        Fact::Emailed.of(scope.entity(), scope);
    })],
};

/// What a `[[consumer]]` does in place of a deduction. It answers with the order's row of [`EFFECTS`],
/// unless the service has used up its `units`.
#[derive(Hash)]
struct Apply {
    order: EntityId,
    units: Option<i64>,
}

impl Sql for Apply {
    fn name(&self) -> &'static str {
        "update"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        if self.units.is_some_and(|units| {
            tx.scan(&EFFECTS, 0).map(|(_, row)| row.values[0]).sum::<i64>() >= units
        }) {
            return Ok(QueryResult::changed(false));
        }
        let id = self.order.key();
        let times = tx.lock(&EFFECTS, id)?.map_or(0, |row| row.values[0]);
        let row = Row::of(self.order, times + 1);
        tx.write(&EFFECTS, id, Some(row))?;
        Ok(QueryResult { count: 1, ..QueryResult::found(id, Some(row)) })
    }
}

/// With no stock left the transaction rolls back, or its dedupe row would hide the failure from the
/// retry.
pub(super) const DEDUCT: Step = Step::new("deduct", |scope| {
    let (order, units) = (scope.entity(), scope.get(&UNITS));
    let deduct: Arc<dyn Sql> = if scope.me.role == role::STOCK {
        Arc::new(MoveStock { order, sold: 1, reserved: 0, units })
    } else {
        Arc::new(Apply { order, units })
    };
    database::submit(scope, own_database(scope), deduct, TransactionEnd::CommitIfChanged);
})
.then(|scope| {
    let Some(log) = scope.reply::<QueryResult>().row() else {
        tell_of_database(scope, "stock.sold-out");
        return scope.throw(SOLD_OUT);
    };
    if MoveStock::was_skipped(log) {
        tell_of_database(scope, "release.skips-deduction");
        return AttemptOutcome::Skipped.log(scope);
    }
    let times = log.values[0];
    let key = match (scope.me.role == role::STOCK, times) {
        (true, 1) => "stock.deducted",
        (true, _) => "stock.deducted-again",
        (false, 1) => "consumer.applied",
        (false, _) => "consumer.applied-again",
    };
    tell_of_database(scope, key).with("times", times);
    AttemptOutcome::Deducted.log(scope);
});

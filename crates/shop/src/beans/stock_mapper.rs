//! `stockMapper`: deducting an order's stock, and giving it back.

use std::sync::Arc;

use halfwheel_java::Reply;
use halfwheel_sim::cast::{EntityId, NodeId, Role};
use halfwheel_spring::built_in::Flag;
use halfwheel_systems::database::{Blocked, QueryResult, Row, Sql, Table, TransactionEnd, Tx};

use super::sql;
use crate::java::{Call, Native, Start, nothing, reply};
use crate::model::facts::{AttemptOutcome, Fact};
use crate::model::tables::{
    EFFECTS, MoveStock, RETURNS, STOCK, STOCK_DB, STOCK_LOG, returned_units,
};
use crate::role;
use crate::settings::release::skips_released;
use crate::settings::stock::UNITS;
use crate::stock::{PREPARE, SOLD_OUT};

pub(super) static NATIVES: &[Native] = &[
    Native::new("$Shop.prepare", |call| match call.turn_to_order(0) {
        false => call.no_such_order(0),
        true if call.state.is_prepared => Start::done(),
        true => Start::Wait,
    })
    .act(|call| call.scope.run(&PREPARE))
    .then(|call| {
        call.state.is_prepared = true;
        nothing()
    }),
    Native::new("$Shop.deduct", |call| {
        call.state.is_prepared = false;
        call.state.first_step = None;
        sql::start(call, database_of(call.scope.me.role), &["deduct"])
    })
    .act(deduct)
    .then(deducted)
    .failed(sql::failed),
    Native::new("$Shop.deducted", |call| {
        if !call.turn_to_order(0) {
            return Start::reply(0);
        }
        sql::start(call, database_of(call.scope.me.role), &[])
    })
    .act(|call| {
        sql::read(call, database_of(call.scope.me.role), CountDeducted(call.scope.entity()))
    })
    .then(|call| {
        let count = sql::result(call).row().map_or(0, |row| row.values[0]);
        let database = database_of(call.scope.me.role);
        call.tell_here("java.counted").toward(database).with("count", count);
        reply(count as i32)
    })
    .failed(sql::failed)
    .observed(|observer, arguments| {
        let found = observer
            .database(database_of(observer.service), false)
            .zip(observer.context().find(&arguments[0]));
        Some(reply(
            found.map_or(0, |(database, order)| net_count(|table| database.row(table, order.key())))
                as i32,
        ))
    }),
    Native::new("$Shop.giveBack", start_return)
        .act(|call| sql::write(call, STOCK_DB, GiveBack(call.scope.entity())))
        .then(|call| {
            let times = returned_units(sql::result(call).row());
            Fact::Undone.of(call.scope.entity(), call.scope);
            let key = if times > 1 { "java.gave-back-again" } else { "java.gave-back" };
            call.tell_here(key).toward(STOCK_DB).with("times", times);
            nothing()
        })
        .failed(sql::failed),
    Native::new("$Shop.giveBackOnce", start_return)
        .act(|call| sql::write(call, STOCK_DB, ReturnOnce(call.scope.entity())))
        .then(|call| {
            let row = sql::result(call).row();
            let key = match row.map(|row| row.values[0]) {
                None => "release.repeated",
                Some(0) => "release.nothing-deducted",
                Some(_) => "release.returned",
            };
            call.scope.tell(key).toward(STOCK_DB).with("units", returned_units(row));
            nothing()
        })
        .failed(sql::failed),
];

/// A `[[consumer]]` applies an order to its own database, in place of a deduction.
fn database_of(service: Role) -> NodeId {
    if role::consumer_index(service).is_some() { role::database_of(service) } else { STOCK_DB }
}

fn start_return(call: &mut Call) -> Start {
    if !call.turn_to_order(0) {
        return call.no_such_order(0);
    }
    *call.state.has_worked = true;
    sql::start(call, STOCK_DB, &["return-stock"])
}

/// With no stock left the transaction rolls back, or its dedupe row would hide the failure from the
/// retry.
fn deduct(call: &mut Call) {
    let (order, units) = (call.scope.entity(), call.scope.get(&UNITS));
    let database = database_of(call.scope.me.role);
    let statement: Arc<dyn Sql> = if database == STOCK_DB {
        let skips_released = skips_released(call.scope.scenario());
        Arc::new(MoveStock { order, sold: 1, reserved: 0, units, skips_released })
    } else {
        Arc::new(Apply { order, units })
    };
    *call.state.has_worked = true;
    let is_last = call.mark().flag == Some(Flag::Commits);
    sql::submit(call, database, statement, TransactionEnd::CommitIfChanged, is_last);
}

fn deducted(call: &mut Call) -> Reply {
    let database = database_of(call.scope.me.role);
    let Some(log) = sql::result(call).row() else {
        call.scope.tell("stock.sold-out").toward(database);
        call.scope.throw(SOLD_OUT);
        return nothing();
    };
    if MoveStock::was_skipped(log) {
        call.scope.tell("release.skips-deduction").toward(database);
        call.log_attempt(AttemptOutcome::Skipped);
        return nothing();
    }
    let times = log.values[0];
    let is_open = sql::open(call).map(|transaction| transaction.has_deducted = true).is_some();
    let key = match (database == STOCK_DB, is_open, times) {
        (true, false, 1) => "stock.deducted",
        (true, false, _) => "stock.deducted-again",
        (true, true, 1) => "java.deducted",
        (true, true, _) => "java.deducted-again",
        (false, false, 1) => "consumer.applied",
        (false, false, _) => "consumer.applied-again",
        (false, true, _) => "java.applied",
    };
    call.tell_here(key).toward(database).with("times", times);
    if !is_open {
        call.log_attempt(AttemptOutcome::Deducted);
    }
    nothing()
}

/// It answers with the order's row of [`EFFECTS`], unless the service has used up its `units`.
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

fn net_count(mut row_of: impl FnMut(&'static Table) -> Option<Row>) -> i64 {
    let mut units = |table| row_of(table).map_or(0, |row| row.values[0]);
    units(&STOCK_LOG) + units(&EFFECTS) - units(&RETURNS)
}

#[derive(Hash)]
struct CountDeducted(EntityId);

impl Sql for CountDeducted {
    fn name(&self) -> &'static str {
        "select"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let id = self.0.key();
        let count = net_count(|table| tx.has_table(table).then(|| tx.select(table, id))?);
        Ok(QueryResult::found(id, Some(Row::of(self.0, count))))
    }
}

/// Gives back a unit, whatever was done before. It answers with the order's row of [`RETURNS`].
#[derive(Hash)]
struct GiveBack(EntityId);

impl Sql for GiveBack {
    fn name(&self) -> &'static str {
        "update"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let id = self.0.key();
        let mut stock = tx.lock(&STOCK, 0)?.unwrap_or_default();
        let row = Row::of(self.0, returned_units(tx.lock(&RETURNS, id)?) + 1);
        stock.values[0] -= 1;
        tx.write(&STOCK, 0, Some(stock))?;
        tx.write(&RETURNS, id, Some(row))?;
        Ok(QueryResult { count: 1, ..QueryResult::found(id, Some(row)) })
    }
}

/// Gives back what was deducted, the first time.
#[derive(Hash)]
struct ReturnOnce(EntityId);

impl Sql for ReturnOnce {
    fn name(&self) -> &'static str {
        "update"
    }

    /// Every deduction locks the stock's row too, so one that is under way commits first. The
    /// answer has the new row of [`RETURNS`], and none for a repeat.
    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let id = self.0.key();
        let mut stock = tx.lock(&STOCK, 0)?.unwrap_or_default();
        let deducted = tx.read(&STOCK_LOG, id).map_or(0, |row| row.values[0].max(0));
        let row = Row::of(self.0, deducted);
        if tx.insert(&RETURNS, id, row)?.is_some() {
            return Ok(QueryResult::changed(false));
        }
        stock.values[0] -= deducted;
        tx.write(&STOCK, 0, Some(stock))?;
        Ok(QueryResult { count: 1, ..QueryResult::found(id, Some(row)) })
    }
}

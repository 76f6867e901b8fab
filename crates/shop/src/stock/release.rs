//! The stock service's side of a release. It may come twice, or before the deduction.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Caller, Ctx, Input, Locals, Routine, Step};
use halfwheel_systems::database;
use halfwheel_systems::database::{Blocked, QueryResult, Row, Sql, Tx};

use crate::model::tables::{RETURNS, STOCK, STOCK_DB, STOCK_LOG, returned_units};

pub const REQUEST: &str = "release";
pub const ACK: &str = "release-ack";

/// Every design's stock service passes its inputs to this.
pub fn receive(input: Input, ctx: &mut Ctx) {
    if let Input::Message(message) = input
        && message.name == REQUEST
    {
        ctx.start(&RETURN_STOCK, Locals::of(message.caller()));
    }
}

#[derive(Hash)]
struct ReturnStock(EntityId);

impl Sql for ReturnStock {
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

/// Gives an order's stock back. A failure is not acknowledged.
pub static RETURN_STOCK: Routine = Routine {
    name: "return-stock",
    steps: &[
        Step::new("return-stock", |scope| {
            let statement = ReturnStock(scope.entity());
            database::execute_and_commit(scope, STOCK_DB, statement);
        })
        .then(|scope| {
            let row = scope.reply::<QueryResult>().row();
            let key = match row.map(|row| row.values[0]) {
                None => "release.repeated",
                Some(0) => "release.nothing-deducted",
                Some(_) => "release.returned",
            };
            scope.tell(key).toward(STOCK_DB).with("units", returned_units(row));
        })
        .catch("failed"),
        Step::plain("acknowledge", |scope| {
            let ack = scope.var::<Caller>().reply(ACK, ());
            scope.send(ack);
            scope.finish();
        }),
        Step::plain("failed", |scope| _ = scope.tell("release.failed")),
    ],
};

//! The stock service's side of a release. It may come twice, or before the deduction.

use super::{ACK, REQUEST};
use crate::cast::{OrderId, Role};
use crate::database::{self, Answer, Blocked, Row, Sql, Table, Tx};
use crate::kernel::{Caller, Ctx, Input, Locals, Routine, Step};
use crate::shop::stock::STOCK_DB;
use crate::shop::tables::{STOCK, STOCK_LOG};

/// A row for each order that has been released, which holds the units given back. The row is what stops a second
/// release and a later deduction.
pub static RETURNS: Table = Table {
    name: "stock_return",
    title: "panel.stock-returns",
    columns: &["order_id", "returned"],
    show: |_, row| vec![row.order().into(), row.values[0].into()],
    on_commit: |_, _| {},
};

/// The order's row of [`RETURNS`], if it has been released.
pub fn row(tx: &Tx, order: OrderId) -> Option<Row> {
    tx.has_table(&RETURNS).then(|| tx.read(&RETURNS, order.key()))?
}

/// The units in a row of [`RETURNS`].
pub fn returns(row: Option<Row>) -> i64 {
    row.map_or(0, |row| row.values[0])
}

/// Every design's stock service passes its inputs to this.
pub fn receive(input: Input, ctx: &mut Ctx) {
    if let Input::Message(message) = input
        && message.name == REQUEST
    {
        ctx.start(&RETURN_STOCK, Locals::of(message.caller()));
    }
}

#[derive(Hash)]
struct ReturnStock(OrderId);

impl Sql for ReturnStock {
    fn name(&self) -> &'static str {
        "update"
    }

    /// Every deduction locks the stock's row too, so one that is under way commits first. The answer has the new row
    /// of [`RETURNS`], and none for a repeat.
    fn run(&self, tx: &mut Tx) -> Result<Answer, Blocked> {
        let id = self.0.key();
        let mut stock = tx.lock(&STOCK, 0)?.unwrap_or_default();
        let deducted = tx.read(&STOCK_LOG, id).map_or(0, |row| row.values[0].max(0));
        let row = Row::of(self.0, deducted);
        if tx.insert(&RETURNS, id, row)?.is_some() {
            return Ok(Answer::changed(false));
        }
        stock.values[0] -= deducted;
        tx.write(&STOCK, 0, Some(stock))?;
        Ok(Answer { count: 1, ..Answer::found(id, Some(row)) })
    }
}

/// A failure is not acknowledged.
pub static RETURN_STOCK: Routine = Routine {
    name: "return-stock",
    role: Role::Stock,
    steps: &[
        Step::new("return-stock", |scope| {
            let statement = ReturnStock(scope.order());
            database::execute_and_commit(scope, STOCK_DB, statement);
        })
        .then(|scope| {
            let row = scope.reply::<Answer>().row();
            let key = match row.map(|row| row.values[0]) {
                None => "release.repeated",
                Some(0) => "release.nothing-deducted",
                Some(_) => "release.returned",
            };
            scope.tell(key).toward(STOCK_DB).with("units", returns(row));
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

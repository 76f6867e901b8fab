//! The tables that every shop has, and from which its promises are judged.

use super::judge::Fact;
use super::{feed, release};
use crate::cast::OrderId;
use crate::choices;
use crate::database::{Answer, Blocked, Row, Sql, Table, Tx};
use crate::trace::Arg;

choices! {
    pub enum Status { Absent = "absent", Unpaid = "unpaid", Paid = "paid", Cancelled = "cancelled" }
}

impl Status {
    /// Of a row of [`ORDERS`].
    pub fn of(row: Option<Row>) -> Self {
        row.map_or(Self::Absent, |row| Self::ALL[row.values[0] as usize])
    }

    pub fn word(self) -> Arg {
        Arg::Word(["status.absent", "status.unpaid", "status.paid", "status.cancelled"][self as usize])
    }
}

impl OrderId {
    /// Its id in a table with a row per order.
    pub fn key(self) -> u64 {
        self.0.into()
    }
}

/// A row per order. Its values are the [`Status`], and when it is due to be cancelled.
pub static ORDERS: Table = Table {
    name: "orders",
    title: "panel.orders",
    columns: &["id", "status"],
    show: |_, row| vec![row.order().into(), Status::of(Some(*row)).word()],
    on_commit: |change, ctx| {
        let order = OrderId(change.id as u32);
        let (before, after) = (Status::of(change.before), Status::of(change.after));
        ctx.witness(&(order, Fact::Status { before, after }));
        if before == Status::Absent && after != Status::Absent {
            feed::announce(order, ctx);
        }
    },
};

/// One row, for the shop's one product, which every deduction locks. Its values are the units sold and reserved.
pub static STOCK: Table = Table {
    name: "stock",
    title: "panel.stock",
    columns: &["sold", "reserved"],
    show: |_, row| vec![row.values[0].into(), row.values[1].into()],
    on_commit: |_, _| {},
};

/// The same two values per order, and whether a deduction was skipped because the order had been released. The judge and the reconciler read it.
pub static STOCK_LOG: Table = Table {
    name: "stock_log",
    title: "panel.stock-log",
    columns: &["order_id", "deducted"],
    show: |_, row| vec![row.order().into(), row.values[0].into()],
    on_commit: |change, ctx| {
        let (order, [deductions, reserved, _]) = (OrderId(change.id as u32), change.after.unwrap_or_default().values);
        if deductions != change.before.unwrap_or_default().values[0] {
            Fact::Deductions(deductions).of(order, ctx);
        }
        if deductions + reserved < 0 {
            Fact::Surplus.of(order, ctx);
        }
    },
};

/// `UPDATE orders SET status = to WHERE id = ? [AND status = from]`
#[derive(Hash)]
pub struct SetStatus {
    pub order: OrderId,
    pub from: Option<Status>,
    pub to: Status,
}

impl Sql for SetStatus {
    fn name(&self) -> &'static str {
        "update"
    }

    /// It answers with the row as it was.
    fn run(&self, tx: &mut Tx) -> Result<Answer, Blocked> {
        let id = self.order.key();
        let before = tx.read(&ORDERS, id);
        let changed = tx.update(&ORDERS, id, &|mut row| {
            row.values[0] = self.to as i64;
            self.from.is_none_or(|from| Status::of(before) == from).then_some(row)
        })?;
        Ok(Answer { count: changed.into(), ..Answer::found(id, before) })
    }
}

/// Changes what is sold and reserved for an order, unless that would take more than the shop has.
#[derive(Hash)]
pub struct MoveStock {
    pub order: OrderId,
    pub sold: i64,
    pub reserved: i64,
    /// `None` never runs out.
    pub units: Option<i64>,
}

impl MoveStock {
    /// Whether the row of [`STOCK_LOG`] in an answer is that of a skipped deduction.
    pub fn was_skipped(log: Row) -> bool {
        log.values[2] > 0
    }

    /// A released order takes no stock. A Confirm still gives up the reservation that it would have used.
    fn skip(&self, tx: &mut Tx) -> Result<Answer, Blocked> {
        let id = self.order.key();
        let mut stock = tx.lock(&STOCK, 0)?.unwrap_or_default();
        let mut log = tx.lock(&STOCK_LOG, id)?.unwrap_or(Row::of(self.order, 0));
        let freed = log.values[1].clamp(0, -self.reserved);
        stock.values[1] -= freed;
        log.values[1] -= freed;
        log.values[2] = 1;
        tx.write(&STOCK, 0, Some(stock))?;
        tx.write(&STOCK_LOG, id, Some(log))?;
        Ok(Answer { count: 1, ..Answer::found(id, Some(log)) })
    }
}

impl Sql for MoveStock {
    fn name(&self) -> &'static str {
        "update"
    }

    /// It answers with the order's row of [`STOCK_LOG`].
    fn run(&self, tx: &mut Tx) -> Result<Answer, Blocked> {
        let (id, taken) = (self.order.key(), self.sold + self.reserved);
        let mut stock = tx.lock(&STOCK, 0)?.unwrap_or_default();
        if self.sold > 0 && release::row(tx, self.order).is_some() {
            return self.skip(tx);
        }
        if taken > 0 && self.units.is_some_and(|units| stock.values[0] + stock.values[1] + taken > units) {
            return Ok(Answer::changed(false));
        }
        let mut log = tx.lock(&STOCK_LOG, id)?.unwrap_or(Row::of(self.order, 0));
        for row in [&mut stock, &mut log] {
            row.values[0] += self.sold;
            row.values[1] += self.reserved;
        }
        tx.write(&STOCK, 0, Some(stock))?;
        tx.write(&STOCK_LOG, id, Some(log))?;
        Ok(Answer { count: 1, ..Answer::found(id, Some(log)) })
    }
}

//! The tables from which the checker decides the shop's promises, and the statements that the
//! services share.

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::choices;
use halfwheel_sim::trace::Arg;
use halfwheel_systems::database::{Blocked, QueryResult, Row, Sql, Table, Tx};

use super::facts::Fact;
use super::feed;
use crate::role;

choices! {
    pub enum OrderStatus {
        Absent = "absent",
        Unpaid = "unpaid",
        Paid = "paid",
        Cancelled = "cancelled",
    }
}

impl OrderStatus {
    /// The status in a row of [`ORDERS`].
    pub fn of(row: Option<Row>) -> Self {
        row.map_or(Self::Absent, |row| Self::ALL[row.values[0] as usize])
    }

    pub fn word(self) -> Arg {
        Arg::Word(
            ["status.absent", "status.unpaid", "status.paid", "status.cancelled"][self as usize],
        )
    }
}

/// A row per order. Its values are the [`OrderStatus`], and when it is due to be cancelled.
pub static ORDERS: Table = Table {
    name: "orders",
    title: "panel.orders",
    columns: &["id", "status"],
    show: |_, row| vec![row.entity().into(), OrderStatus::of(Some(*row)).word()],
    on_commit: |change, ctx| {
        let order = EntityId(change.id as u32);
        let before = OrderStatus::of(change.before);
        let after = OrderStatus::of(change.after);
        ctx.notify_checker(&(order, Fact::Status { before, after }));
        if before == OrderStatus::Absent && after != OrderStatus::Absent {
            feed::announce(order, ctx);
        }
    },
};

/// One row, for the shop's one product, which every deduction locks. Its values are the units sold
/// and reserved.
pub static STOCK: Table = Table {
    name: "stock",
    title: "panel.stock",
    columns: &["sold", "reserved"],
    show: |_, row| vec![row.values[0].into(), row.values[1].into()],
    on_commit: |_, _| {},
};

/// A row per order. Its values are the units sold and reserved for it, and whether a deduction was
/// skipped because the order had been released. The checker and the reconciler read it.
pub static STOCK_LOG: Table = Table {
    name: "stock_log",
    title: "panel.stock-log",
    columns: &["order_id", "deducted"],
    show: |_, row| vec![row.entity().into(), row.values[0].into()],
    on_commit: |change, ctx| {
        let order = EntityId(change.id as u32);
        let [deductions, reserved, _] = change.after.unwrap_or_default().values;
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
    pub order: EntityId,
    pub from: Option<OrderStatus>,
    pub to: OrderStatus,
}

impl Sql for SetStatus {
    fn name(&self) -> &'static str {
        "update"
    }

    /// Answers with the row as it was.
    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let id = self.order.key();
        let before = tx.read(&ORDERS, id);
        let changed = tx.update(&ORDERS, id, &|mut row| {
            row.values[0] = self.to as i64;
            self.from.is_none_or(|from| OrderStatus::of(before) == from).then_some(row)
        })?;
        Ok(QueryResult { count: changed.into(), ..QueryResult::found(id, before) })
    }
}

/// Changes what is sold and reserved for an order, unless that would take more than the shop has.
#[derive(Hash)]
pub struct MoveStock {
    pub order: EntityId,
    pub sold: i64,
    pub reserved: i64,
    /// The units that the shop started with. With `None`, stock never runs out.
    pub units: Option<i64>,
    /// Whether an order that has been released takes no stock.
    pub skips_released: bool,
}

impl MoveStock {
    /// Whether the row of [`STOCK_LOG`] in an answer is that of a skipped deduction.
    pub fn was_skipped(log: Row) -> bool {
        log.values[2] > 0
    }

    /// A released order takes no stock. A Confirm still gives up the reservation that it would have
    /// used.
    fn skip(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let id = self.order.key();
        let mut stock = tx.lock(&STOCK, 0)?.unwrap_or_default();
        let mut log = tx.lock(&STOCK_LOG, id)?.unwrap_or(Row::of(self.order, 0));
        let freed = log.values[1].clamp(0, -self.reserved);
        stock.values[1] -= freed;
        log.values[1] -= freed;
        log.values[2] = 1;
        tx.write(&STOCK, 0, Some(stock))?;
        tx.write(&STOCK_LOG, id, Some(log))?;
        Ok(QueryResult { count: 1, ..QueryResult::found(id, Some(log)) })
    }
}

impl Sql for MoveStock {
    fn name(&self) -> &'static str {
        "update"
    }

    /// Answers with the order's row of [`STOCK_LOG`].
    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let id = self.order.key();
        let taken = self.sold + self.reserved;
        let mut stock = tx.lock(&STOCK, 0)?.unwrap_or_default();
        if self.sold > 0 && self.skips_released && return_row(tx, self.order).is_some() {
            return self.skip(tx);
        }
        if taken > 0
            && self.units.is_some_and(|units| stock.values[0] + stock.values[1] + taken > units)
        {
            return Ok(QueryResult::changed(false));
        }
        let mut log = tx.lock(&STOCK_LOG, id)?.unwrap_or(Row::of(self.order, 0));
        for row in [&mut stock, &mut log] {
            row.values[0] += self.sold;
            row.values[1] += self.reserved;
        }
        tx.write(&STOCK, 0, Some(stock))?;
        tx.write(&STOCK_LOG, id, Some(log))?;
        Ok(QueryResult { count: 1, ..QueryResult::found(id, Some(log)) })
    }
}

pub const STOCK_DB: NodeId = role::STOCK_DB.first();

/// Orders that nobody can see or pay for yet. A row becomes the order's own when it is confirmed.
pub static DRAFTS: Table = Table {
    name: "order_draft",
    title: "panel.drafts",
    columns: &["id"],
    show: |_, row| vec![row.entity().into()],
    on_commit: |_, _| {},
};

/// A row for each order that has been released, which holds the units given back. The row is what
/// stops a second release and a later deduction.
pub static RETURNS: Table = Table {
    name: "stock_return",
    title: "panel.stock-returns",
    columns: &["order_id", "returned"],
    show: |_, row| vec![row.entity().into(), row.values[0].into()],
    on_commit: |_, _| {},
};

/// The order's row of [`RETURNS`], if it has been released.
pub fn return_row(tx: &Tx, order: EntityId) -> Option<Row> {
    tx.has_table(&RETURNS).then(|| tx.read(&RETURNS, order.key()))?
}

/// The units in a row of [`RETURNS`].
pub fn returned_units(row: Option<Row>) -> i64 {
    row.map_or(0, |row| row.values[0])
}

/// The one table of a `[[consumer]]`'s own business: how often the service has applied each order.
pub static EFFECTS: Table = Table {
    name: "effect_log",
    title: "panel.effects",
    columns: &["order_id", "applied"],
    show: |_, row| vec![row.entity().into(), row.values[0].into()],
    on_commit: |change, ctx| {
        if let Some((service, row)) = role::consumer_index(ctx.me.role).zip(change.after) {
            Fact::Effects(service, row.values[0]).of(row.entity(), ctx);
        }
    },
};

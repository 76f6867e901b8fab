//! `orderMapper`: the table of orders.

use std::sync::Arc;

use halfwheel_java::{Reply, Value};
use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Routine, Step};
use halfwheel_spring::built_in::Flag;
use halfwheel_systems::database::{Insert, QueryResult, Read, Sql, TransactionEnd};

use super::sql;
use crate::java::tables::as_seen_by;
use crate::java::{Call, Native, Observer, Start, reply};
use crate::model::facts::Fact;
use crate::model::local::{self, ORDERS_DB};
use crate::model::tables::{ORDERS, OrderStatus, SetStatus};
use crate::model::{OrderPlan, Payment};
use crate::role;
use crate::timeouts::release::Cancel;
use crate::timeouts::{tell_cancellation, tell_status_seen};

pub(super) static NATIVES: &[Native] = &[
    Native::new("$Shop.insertOrder", |call| {
        if !call.turn_to_order(0) {
            return call.no_such_order(0);
        }
        let is_alone = call.state.transaction.is_none();
        sql::start(
            call,
            database(call),
            if is_alone { &["insert-order", "local-commit"] } else { &["insert-order"] },
        )
    })
    .act(|call| {
        let order = call.scope.entity();
        let plan = OrderPlan::within(order, call.scope);
        call.scope.set(plan);
        if is_placed_alone(call) {
            return call.scope.run(&PLACE_ALONE);
        }
        sql::write(
            call,
            database(call),
            Insert(&ORDERS, order.key(), local::order_row(call.scope)),
        );
    })
    .then(inserted)
    .failed(|call, exception| {
        if is_placed_alone(call) {
            let was_open = call.scope.hang_up();
            local::tell_rollback(call.scope, was_open, exception);
        }
        sql::failed(call, exception)
    }),
    Native::new("$Shop.orderStatus", |call| {
        if !call.turn_to_order(0) {
            return Start::done();
        }
        let is_timeout = call.scope.me.role == role::TIMEOUTS;
        sql::start(call, database(call), if is_timeout { &["read-status"] } else { &[] })
    })
    .act(|call| sql::read(call, database(call), Read(&ORDERS, call.scope.entity().key())))
    .then(|call| {
        let status = OrderStatus::of(sql::result(call).row());
        if !call.is_built_in() {
            let source = sql::source(call, database(call));
            let key =
                if status == OrderStatus::Absent { "java.no-order" } else { "java.order-found" };
            call.tell_here(key).toward(source).with("status", status.word());
            note_late_payment(call, status);
        } else if call.scope.me.role == role::TIMEOUTS {
            tell_status_seen(call.scope, status);
        }
        name_of(status)
    })
    .failed(sql::failed)
    .observed(|observer, arguments| Some(name_of(observed_status(observer, &arguments[0], true)))),
    Native::new("$Shop.updateStatus", |call| {
        if !call.turn_to_order(0) {
            return Start::reply(0);
        }
        let cancels = status_in(&call.arguments[2]) == Some(OrderStatus::Cancelled);
        sql::start(call, database(call), if cancels { &["cancel-order"] } else { &[] })
    })
    .act(|call| {
        let (order, from) = (call.scope.entity(), status_in(&call.arguments[1]));
        let update: Arc<dyn Sql> = match target(call) {
            OrderStatus::Cancelled if database(call) == ORDERS_DB => {
                Arc::new(Cancel::new(order, from, call.scope))
            }
            to => Arc::new(SetStatus { order, from, to }),
        };
        let is_slow = call.scope.locals().find().is_some_and(|Payment { takes }| *takes > 0);
        let is_last = call.mark().flag == Some(Flag::Commits) && !is_slow;
        sql::submit(call, database(call), update, TransactionEnd::Commit, is_last);
    })
    .then(updated)
    .failed(sql::failed)
    .observed(|observer, arguments| {
        let status = observed_status(observer, &arguments[0], false);
        let matches = status != OrderStatus::Absent
            && status_in(&arguments[1]).is_none_or(|from| from == status);
        (!matches).then(|| reply(0))
    }),
];

fn database(call: &Call) -> NodeId {
    as_seen_by(call.scope.me.role, ORDERS_DB)
}

fn status_in(name: &Value) -> Option<OrderStatus> {
    OrderStatus::ALL.iter().copied().find(|status| Some(status.name()) == name.as_str())
}

fn target(call: &Call) -> OrderStatus {
    status_in(&call.arguments[2]).expect("the bean has checked the status")
}

fn name_of(status: OrderStatus) -> Reply {
    reply((status != OrderStatus::Absent).then(|| status.name()))
}

fn observed_status(observer: &Observer, id: &Value, is_plain_read: bool) -> OrderStatus {
    let row = || {
        observer
            .database(ORDERS_DB, is_plain_read)?
            .row(&ORDERS, observer.context().find(id)?.key())
    };
    OrderStatus::of(row())
}

fn is_placed_alone(call: &Call) -> bool {
    call.state.transaction.is_none() && database(call) == ORDERS_DB
}

/// A local that [`PLACE_ALONE`] leaves if the order was there already.
#[derive(Hash)]
struct Duplicate;

/// An insert outside a transaction still takes the order's time, and ends as the order says.
static PLACE_ALONE: Routine = Routine {
    name: "place-alone",
    steps: &[
        Step::plain("insert", local::insert_order).then(|scope| {
            if scope.reply::<QueryResult>().count == 0 {
                scope.set(Duplicate);
                scope.goto("give-up");
            }
        }),
        local::WORK,
        Step::plain("commit", local::commit).then(local::tell_commit),
        local::AFTER_COMMIT.then(|scope| scope.finish()),
        Step::plain("give-up", |scope| _ = scope.hang_up()),
    ],
};

fn inserted(call: &mut Call) -> Reply {
    let is_alone = is_placed_alone(call);
    let is_new = if is_alone {
        call.scope.locals_mut().take::<Duplicate>().is_none()
    } else {
        sql::result(call).count > 0
    };
    let order = call.scope.entity();
    if !is_new {
        sql::met_error(call);
    } else if let Some(transaction) = sql::open(call) {
        transaction.placed = Some(order);
    }
    if !is_alone || !is_new {
        call.tell(
            call.key(is_new, ["java.order-inserted", "java.order-duplicate"]),
            database(call),
        );
    }
    reply(is_new)
}

fn updated(call: &mut Call) -> Reply {
    let result = sql::result(call);
    let (before, to, is_changed) = (OrderStatus::of(result.row()), target(call), result.count > 0);
    let cancels = is_changed && to == OrderStatus::Cancelled;
    match sql::open(call) {
        Some(transaction) => {
            transaction.has_cancelled |= cancels;
            transaction.has_paid |= is_changed && to == OrderStatus::Paid;
        }
        None => call.state.has_cancelled |= cancels,
    }
    if !call.is_built_in() {
        let key = if is_changed { "java.status-set" } else { "java.status-kept" };
        let database = database(call);
        call.tell_here(key).toward(database).with("status", before.word()).with("new", to.word());
    } else if to == OrderStatus::Cancelled {
        tell_cancellation(call.scope, before, is_changed);
    } else if !is_changed {
        let key =
            if before == OrderStatus::Cancelled { "payment.too-late" } else { "payment.refused" };
        call.scope.tell(key).on(ORDERS_DB).with("status", before.word());
    } else if !call.state.is_statement_open {
        call.scope.tell("payment.taken").on(ORDERS_DB);
    }
    if !is_changed {
        note_late_payment(call, before);
    }
    reply(result.count as i32)
}

/// The customer's money has moved by the time that the shop hears of a payment, so a late one must
/// be paid back.
fn note_late_payment(call: &mut Call, status: OrderStatus) {
    if status == OrderStatus::Cancelled && call.scope.locals().find::<Payment>().is_some() {
        Fact::RefundDue.of(call.scope.entity(), call.scope);
    }
}

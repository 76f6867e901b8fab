//! A service as a branch of TCC or of a saga, and the steps that the stock service's branches share.

use std::sync::Arc;

use super::{BEGIN, Verb, drafts_orders, saga, tcc, undoes_blindly};
use crate::cast::{NodeId, Role};
use crate::database::{self, Answer, Blocked, End, Row, Sql, Tx};
use crate::kernel::{Caller, Ctx, Finished, Input, Locals, Loss, Message, Node, Routine, Scope, Step};
use crate::scenario::Scenario;
use crate::shop::judge::Fact;
use crate::shop::local::ORDERS_DB;
use crate::shop::orders::{Plan, Service};
use crate::shop::release;
use crate::shop::stock::{self, SOLD_OUT, STOCK_DB};
use crate::shop::tables::{MoveStock, STOCK, STOCK_LOG};
use crate::trace::Arg;

#[derive(Clone, Hash)]
pub(super) struct Branch(pub Service);

fn routine(role: Role, verb: Verb, scenario: &Scenario) -> &'static Routine {
    match (role, verb) {
        (Role::Stock, Verb::Try) => &tcc::RESERVE,
        (Role::Stock, Verb::Confirm) => &tcc::CONFIRM_STOCK,
        (Role::Stock, Verb::Cancel) => &tcc::RELEASE,
        (Role::Stock, Verb::Action) => &saga::DEDUCT,
        (Role::Stock, _) => &saga::RESTOCK,
        (_, Verb::Confirm) => &tcc::CONFIRM_ORDER,
        (_, Verb::Try | Verb::Action) if drafts_orders(scenario) => &tcc::DRAFT_ORDER,
        (_, Verb::Try | Verb::Action) => &saga::CREATE_ORDER,
        _ if drafts_orders(scenario) => &tcc::DISCARD_DRAFT,
        _ => &saga::DELETE_ORDER,
    }
}

impl Node for Branch {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        self.0.handle(input, ctx);
        release::receive(input, ctx);
        if let Input::Message(message) = input
            && let Some((&verb, order)) = Verb::ALL.iter().find(|verb| verb.name() == message.name).zip(message.order())
        {
            let locals = Locals::of(verb).and(message.caller()).and(Plan::within(order, ctx));
            ctx.start(routine(ctx.me.role, verb, ctx.scenario()), locals);
        }
    }

    fn crash(&mut self, _: Loss) {}

    /// A second phase that fails is not acknowledged, so the coordinator repeats it.
    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        self.0.finished(finished, ctx);
        let Some(verb) = finished.locals.find::<Verb>() else { return };
        let reply = finished.locals.var::<Caller>().reply(verb.ack(), finished.exception.is_none());
        let Some(why) = finished.exception else {
            ctx.send(reply);
            return;
        };
        let failure = if verb.is_first_phase() {
            ctx.send(reply).tell("branch.fails")
        } else {
            ctx.tell("branch.must-be-repeated")
        };
        failure.with("verb", verb.name()).with("why", Arg::Word(why.0));
    }
}

/// The customer's request waits for the decision.
pub(super) static PLACE: Routine = Routine {
    name: "global-transaction",
    role: Role::Orders,
    steps: &[
        Step::plain("begin", |scope| {
            let begin = Message::new(BEGIN, Role::Coordinator.first(), ()).over_connection();
            scope.call(begin, None).tell("branch.begins");
        })
        .then(|scope| scope.finish())
        .catch("give-up"),
        Step::plain("give-up", |scope| _ = scope.tell("branch.no-coordinator")),
    ],
};

pub(super) fn own_database(scope: &Scope) -> NodeId {
    if scope.me.role == Role::Stock { STOCK_DB } else { ORDERS_DB }
}

pub(super) fn write(scope: &mut Scope, sql: impl Sql) {
    let database = own_database(scope);
    database::execute_and_commit(scope, database, sql);
}

/// Tells of the statement that has just been answered, with the first key if it changed something.
pub(super) fn tell_either(scope: &mut Scope, changed: &'static str, unchanged: &'static str) {
    let (database, key) = (own_database(scope), if scope.reply::<Answer>().count > 0 { changed } else { unchanged });
    scope.tell(key).toward(database);
}

pub(super) const RECEIVE: Step = Step::plain("receive", |scope| Fact::Delivered.of(scope.order(), scope));

pub(super) const WORK: Step = Step::plain("work", |scope| scope.sleep(scope.get(&stock::TAKES)));

pub(super) fn move_stock(scope: &Scope, sold: i64, reserved: i64) -> MoveStock {
    MoveStock { order: scope.order(), sold, reserved, units: scope.get(&stock::UNITS) }
}

/// Running out of stock takes the fence row back too, so that the undo which follows is an empty one.
pub(super) fn take_stock(scope: &mut Scope, sold: i64, reserved: i64) {
    let change = Arc::new(move_stock(scope, sold, reserved));
    database::submit(scope, STOCK_DB, change, End::CommitIfChanged);
}

pub(super) fn tell_if_moved(scope: &mut Scope, key: &'static str) {
    let Some(log) = scope.reply::<Answer>().row() else { return scope.throw(SOLD_OUT) };
    match log.values[0] {
        _ if MoveStock::was_skipped(log) => scope.tell("release.skips-deduction"),
        times @ 2.. => scope.tell("stock.deducted-again").with("times", times),
        _ => scope.tell(key),
    }
    .toward(STOCK_DB);
}

/// Gives back one unit that was sold or reserved. Unless it is blind, only if the order has one.
#[derive(Hash)]
struct GiveBack {
    change: MoveStock,
    blind: bool,
}

impl Sql for GiveBack {
    fn name(&self) -> &'static str {
        "update"
    }

    fn run(&self, tx: &mut Tx) -> Result<Answer, Blocked> {
        tx.lock(&STOCK, 0)?;
        let [sold, reserved, skipped] = tx.read(&STOCK_LOG, self.change.order.key()).unwrap_or_default().values;
        let has_one = if self.change.sold < 0 { sold > 0 } else { reserved > 0 };
        if !has_one && !self.blind {
            return Ok(Answer::changed(false));
        }
        let order = self.change.order;
        let returned = release::returns(release::row(tx, order));
        if self.blind || self.change.sold == 0 || returned == 0 {
            return self.change.run(tx);
        }
        // A release has put the unit back already, so only the books change: the deduction and its return cancel out.
        tx.write(&STOCK_LOG, order.key(), Some(Row { order: Some(order), values: [sold - 1, reserved, skipped] }))?;
        tx.write(&release::RETURNS, order.key(), Some(Row::of(order, returned - 1)))?;
        Ok(Answer::changed(true))
    }
}

pub(super) fn give_back(scope: &mut Scope, sold: i64, reserved: i64) {
    Fact::Undone.of(scope.order(), scope);
    write(scope, GiveBack { change: move_stock(scope, -sold, -reserved), blind: undoes_blindly(scope.scenario()) });
}

pub(super) fn tell_given_back(scope: &mut Scope, key: &'static str) {
    let key = match scope.reply::<Answer>().row() {
        None => "branch.nothing-to-undo",
        Some(row) if row.values[0] + row.values[1] < 0 => "branch.gives-too-much",
        Some(_) => key,
    };
    scope.tell(key).toward(STOCK_DB);
}

//! A service as a branch of TCC or of a saga, and the steps that the stock service's branches
//! share.

use std::sync::Arc;

use halfwheel_sim::cast::{NodeId, Role};
use halfwheel_sim::kernel::{
    Caller, Ctx, Envelope, Exception, Finished, Input, Locals, Loss, Node, Routine, Scope, Step,
};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::Arg;
use halfwheel_systems::database;
use halfwheel_systems::database::{Blocked, QueryResult, Row, Sql, TransactionEnd, Tx};

use super::{BEGIN, BranchCall, BranchNumber, REGISTER, saga, tcc};
use crate::model::facts::Fact;
use crate::model::local::ORDERS_DB;
use crate::model::tables::{
    MoveStock, RETURNS, STOCK, STOCK_DB, STOCK_LOG, return_row, returned_units,
};
use crate::orders::OrderService;
use crate::settings::coordinated::{drafts_orders, is_fenced, undoes_blindly};
use crate::stock::{SOLD_OUT, release};
use crate::{OrderPlan, role, settings};

#[derive(Clone, Hash)]
pub(super) struct BranchService(pub OrderService);

fn routine(role: Role, verb: BranchCall, scenario: &Scenario) -> &'static Routine {
    match (role, verb) {
        (role::STOCK, BranchCall::Try) => &tcc::RESERVE,
        (role::STOCK, BranchCall::Confirm) => &tcc::CONFIRM_STOCK,
        (role::STOCK, BranchCall::Cancel) => &tcc::RELEASE,
        (role::STOCK, BranchCall::Action) => &saga::DEDUCT,
        (role::STOCK, _) => &saga::RESTOCK,
        (_, BranchCall::Confirm) => &tcc::CONFIRM_ORDER,
        (_, BranchCall::Try | BranchCall::Action) if drafts_orders(scenario) => &tcc::DRAFT_ORDER,
        (_, BranchCall::Try | BranchCall::Action) => &saga::CREATE_ORDER,
        _ if drafts_orders(scenario) => &tcc::DISCARD_DRAFT,
        _ => &saga::DELETE_ORDER,
    }
}

impl Node for BranchService {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        self.0.handle(input, ctx);
        release::receive(input, ctx);
        if let Input::Message(message) = input
            && let Some((&verb, order)) = BranchCall::ALL
                .iter()
                .find(|verb| verb.name() == message.name)
                .zip(message.entity())
        {
            let number = message.get::<BranchNumber>().copied().unwrap_or_default();
            let mut locals = Locals::of(verb)
                .and(message.caller())
                .and(OrderPlan::within(order, ctx))
                .and(number);
            if verb == BranchCall::Try && message.is_repeat() && is_fenced(ctx.scenario()) {
                locals.set(Unregistered);
            }
            ctx.start(routine(ctx.me.role, verb, ctx.scenario()), locals);
        }
    }

    fn crash(&mut self, _: Loss) {}

    /// A second phase that fails is not acknowledged, so the coordinator repeats it.
    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        self.0.finished(finished, ctx);
        let Some(verb) = finished.locals.find::<BranchCall>() else { return };
        let caller: Caller = finished.locals.var();
        let reply = if verb.is_first_phase() {
            caller.reply(verb.ack(), finished.exception.is_none())
        } else {
            caller.reply(verb.ack(), finished.locals.var::<BranchNumber>())
        };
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
    steps: &[
        Step::plain("begin", |scope| {
            let begin = Envelope::new(BEGIN, role::COORDINATOR.first(), ()).over_connection();
            scope.call(begin, None).tell("branch.begins");
        })
        .then(|scope| scope.finish())
        .catch("give-up"),
        Step::plain("give-up", |scope| _ = scope.tell("branch.no-coordinator")),
    ],
};

/// A local: this Try is a retried call, and the coordinator has only enlisted the first.
#[derive(Hash)]
struct Unregistered;

const TOO_LATE: Exception = Exception("exception.global-ended");

/// Seata's interceptor registers a branch for every call of Try, and its fence goes by the branch's id.
/// So to the fence a retried call is no repeat.
pub(super) const REGISTER_BRANCH: Step = Step::plain("register", |scope| {
    if scope.locals().find::<Unregistered>().is_some() {
        scope
            .call(Envelope::new(REGISTER, role::COORDINATOR.first(), ()).over_connection(), None)
            .tell("tcc.registers");
    }
})
.then(|scope| {
    if scope.locals().find::<Unregistered>().is_some() {
        match scope.reply::<Option<BranchNumber>>() {
            Some(number) => scope.set(number),
            None => scope.throw(TOO_LATE),
        }
    }
});

pub(super) fn own_database(scope: &Scope) -> NodeId {
    if scope.me.role == role::STOCK { STOCK_DB } else { ORDERS_DB }
}

pub(super) fn write(scope: &mut Scope, sql: impl Sql) {
    let database = own_database(scope);
    database::execute_and_commit(scope, database, sql);
}

/// Tells of the statement that has just been answered, with the first key if it changed something.
pub(super) fn tell_either(scope: &mut Scope, changed: &'static str, unchanged: &'static str) {
    let database = own_database(scope);
    let key = if scope.reply::<QueryResult>().count > 0 { changed } else { unchanged };
    scope.tell(key).toward(database);
}

pub(super) const RECEIVE: Step =
    Step::plain("receive", |scope| Fact::Delivered.of(scope.entity(), scope));

pub(super) const WORK: Step =
    Step::plain("work", |scope| scope.sleep(scope.get(&settings::stock::TAKES)));

pub(super) fn move_stock(scope: &Scope, sold: i64, reserved: i64) -> MoveStock {
    let (units, skips_released) =
        (scope.get(&settings::stock::UNITS), settings::release::skips_released(scope.scenario()));
    MoveStock { order: scope.entity(), sold, reserved, units, skips_released }
}

/// Running out of stock takes the fence row back too, so that the undo which follows is an empty
/// one.
pub(super) fn take_stock(scope: &mut Scope, sold: i64, reserved: i64) {
    let change = Arc::new(move_stock(scope, sold, reserved));
    database::submit(scope, STOCK_DB, change, TransactionEnd::CommitIfChanged);
}

pub(super) fn tell_if_moved(scope: &mut Scope, key: &'static str) {
    let Some(log) = scope.reply::<QueryResult>().row() else { return scope.throw(SOLD_OUT) };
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

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        tx.lock(&STOCK, 0)?;
        let [sold, reserved, skipped] =
            tx.read(&STOCK_LOG, self.change.order.key()).unwrap_or_default().values;
        let has_one = if self.change.sold < 0 { sold > 0 } else { reserved > 0 };
        if !has_one && !self.blind {
            return Ok(QueryResult::changed(false));
        }
        let order = self.change.order;
        let returned = returned_units(return_row(tx, order));
        if self.blind || self.change.sold == 0 || returned == 0 {
            return self.change.run(tx);
        }
        // A release has put the unit back already, so only the books change: the deduction and its
        // return cancel out.
        tx.write(
            &STOCK_LOG,
            order.key(),
            Some(Row { entity: Some(order), values: [sold - 1, reserved, skipped] }),
        )?;
        tx.write(&RETURNS, order.key(), Some(Row::of(order, returned - 1)))?;
        Ok(QueryResult::changed(true))
    }
}

pub(super) fn give_back(scope: &mut Scope, sold: i64, reserved: i64) {
    Fact::Undone.of(scope.entity(), scope);
    write(
        scope,
        GiveBack {
            change: move_stock(scope, -sold, -reserved),
            blind: undoes_blindly(scope.scenario()),
        },
    );
}

pub(super) fn tell_given_back(scope: &mut Scope, key: &'static str) {
    let key = match scope.reply::<QueryResult>().row() {
        None => "branch.nothing-to-undo",
        Some(row) if row.values[0] + row.values[1] < 0 => "branch.gives-too-much",
        Some(_) => key,
    };
    scope.tell(key).toward(STOCK_DB);
}

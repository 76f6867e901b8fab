//! The participants of a two-phase commit. The application does its work in both databases and
//! then asks the coordinator to commit, so it can queue for a lock while the coordinator is down.

use std::sync::Arc;

use super::branch::{self, own_database};
use super::{COMMIT_REQUEST, INQUIRY, PREPARE, VOTE, Verb, timeout};
use crate::cast::{NodeId, OrderId, Role};
use crate::collections::Map;
use crate::database::{self, Answer, Blocked, End, Row, Sql, Tx};
use crate::kernel::{
    ActivationId, Caller, Ctx, Exception, Finished, Input, Locals, Loss, Message, Node, Routine, Scope, Step,
};
use crate::shop::orders::Service;
use crate::shop::{local, release};
use crate::time::{Millis, SECOND};
use crate::trace::Arg;

const COORDINATOR: NodeId = Role::Coordinator.first();
const JOIN: &str = "branch-call";
const STOCK_FAILED: Exception = Exception("exception.stock-failed");

/// How often a participant in doubt asks for the decision, or tries to list what it has prepared.
const ASK_EVERY: Millis = 10 * SECOND;

#[derive(Clone, Copy, PartialEq, Hash)]
enum Awaits {
    Prepare,
    Decision,
    Nothing,
}

#[derive(Clone, Hash)]
pub(super) struct Participant {
    service: Service,
    branches: Map<OrderId, (ActivationId, Awaits)>,
    has_crashed: bool,
}

impl Participant {
    pub fn new(service: Service) -> Self {
        Self { service, branches: Map::default(), has_crashed: false }
    }

    fn wake(&mut self, order: OrderId, news: Awaits, ctx: &mut Ctx) {
        if let Some((id, awaits)) = self.branches.get_mut(&order).filter(|(_, awaits)| *awaits == news) {
            *awaits = Awaits::Nothing;
            ctx.wake(*id, ());
        }
    }

    fn receive(&mut self, message: &Message, order: OrderId, ctx: &mut Ctx) {
        match message.name {
            JOIN => _ = ctx.start(&DEDUCT, Locals::of(message.caller())),
            PREPARE if self.branches.contains(&order) => self.wake(order, Awaits::Prepare, ctx),
            PREPARE => _ = ctx.send(Message::new(VOTE, COORDINATOR, false)).tell("xa.votes-no"),
            name if name == Verb::Decision.name() => {
                _ = ctx.start(&FINISH, Locals::of(message.get() == Some(&true)));
            }
            _ => {}
        }
    }
}

impl Node for Participant {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        self.service.handle(input, ctx);
        release::receive(input, ctx);
        match input {
            Input::Start if self.has_crashed => _ = ctx.start(&RECOVER, Locals::default()),
            Input::Message(message) => message.order().into_iter().for_each(|order| self.receive(message, order, ctx)),
            _ => {}
        }
    }

    fn crash(&mut self, _: Loss) {
        self.branches.clear();
        self.has_crashed = true;
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        self.service.finished(finished, ctx);
        let Some(order) = finished.order.filter(|_| !finished.is(&release::RETURN_STOCK)) else { return };
        if !finished.is(&FINISH) {
            self.branches.remove(&order);
        } else if finished.exception.is_none() {
            self.wake(order, Awaits::Decision, ctx);
        }
    }
}

fn wait_for(scope: &mut Scope, news: Awaits, patience: Millis) {
    let (order, id) = (scope.order(), scope.id);
    scope.node::<Participant>().branches.insert(order, (id, news));
    scope.wait(Some(patience));
}

/// Until it has voted, a participant may give up alone.
const AWAIT_PREPARE: Step =
    Step::plain("await-prepare", |scope| wait_for(scope, Awaits::Prepare, timeout(scope.scenario())))
        .catch("roll-back");

fn prepare(scope: &mut Scope) {
    let (database, end) = (own_database(scope), End::Prepare(scope.order()));
    database::submit(scope, database, Arc::new("xa-prepare"), end);
}

/// A prepare whose connection broke may have landed, so even a no waits for the decision.
const CAST_VOTE: Step = Step::plain("cast-vote", |scope| {
    let yes = scope.caught().is_none();
    scope.hang_up();
    scope.send(Message::new(VOTE, COORDINATOR, yes)).tell(if yes { "xa.votes-yes" } else { "xa.votes-no" });
});

const AWAIT_DECISION: Step = Step::plain("await-decision", |scope| wait_for(scope, Awaits::Decision, ASK_EVERY))
    .then(|scope| scope.finish())
    .catch("inquire");

const INQUIRE: Step = Step::plain("inquire", |scope| {
    scope.send(Message::new(INQUIRY, COORDINATOR, ())).tell("xa.in-doubt");
    scope.goto("await-decision");
});

pub(super) static PLACE: Routine = Routine {
    name: "xa-order",
    role: Role::Orders,
    steps: &[
        local::INSERT_ORDER.catch("roll-back"),
        local::WORK.catch("roll-back"),
        Step::plain("call-stock", |scope| {
            _ = scope.call(Message::new(JOIN, Role::Stock.first(), ()).over_connection(), None).tell("xa.joins");
        })
        .then(|scope| {
            if !scope.reply::<bool>() {
                scope.throw(STOCK_FAILED);
            }
        })
        .catch("roll-back"),
        Step::plain("ask-to-commit", |scope| {
            _ = scope.send(Message::new(COMMIT_REQUEST, COORDINATOR, ())).tell("xa.requests");
        }),
        AWAIT_PREPARE,
        Step::new("local-commit", prepare).catch("cast-vote"),
        CAST_VOTE,
        AWAIT_DECISION,
        INQUIRE,
        local::ROLL_BACK,
    ],
};

fn answer_caller(scope: &mut Scope, done: bool) {
    let reply = scope.var::<Caller>().reply("result", done);
    scope.send(reply);
}

pub(super) static DEDUCT: Routine = Routine {
    name: "xa-stock",
    role: Role::Stock,
    steps: &[
        branch::RECEIVE,
        branch::WORK,
        Step::new("deduct", |scope| {
            let (database, deduct) = (own_database(scope), branch::move_stock(scope, 1, 0));
            database::execute(scope, database, deduct);
        })
        .then(|scope| branch::tell_if_moved(scope, "xa.locks"))
        .catch("refuse"),
        Step::plain("return", |scope| answer_caller(scope, true)),
        AWAIT_PREPARE,
        Step::new("prepare-branch", prepare).catch("cast-vote"),
        CAST_VOTE,
        AWAIT_DECISION,
        INQUIRE,
        Step::plain("refuse", |scope| answer_caller(scope, false)),
        Step::plain("roll-back", |scope| {
            let (database, why) = (own_database(scope), scope.caught().unwrap_or(Exception::TIMEOUT));
            scope.tell("xa.rolls-back-alone").toward(database).with("why", Arg::Word(why.0));
        }),
    ],
};

/// Finding nothing prepared counts as done, since a decision may come twice.
pub(super) static FINISH: Routine = Routine {
    name: "xa-finish",
    role: Role::Stock,
    steps: &[
        Step::plain("finish", |scope| {
            let (database, order, commit) = (own_database(scope), scope.order(), scope.var());
            let name = if commit { "xa-commit" } else { "xa-rollback" };
            database::submit(scope, database, Arc::new(name), End::FinishPrepared { order, commit });
        })
        .then(|scope| {
            let database = own_database(scope);
            match (scope.reply::<Answer>().count, scope.var()) {
                (0, _) => scope.note("xa.nothing-prepared"),
                (_, true) => scope.tell("xa.committed"),
                (_, false) => scope.tell("xa.rolled-back"),
            }
            .toward(database);
        }),
        Step::plain("acknowledge", |scope| _ = scope.send(Message::new(Verb::Decision.ack(), COORDINATOR, ()))),
    ],
};

#[derive(Hash)]
struct ListPrepared;

impl Sql for ListPrepared {
    fn name(&self) -> &'static str {
        "xa-recover"
    }

    fn run(&self, tx: &mut Tx) -> Result<Answer, Blocked> {
        Ok(Answer { count: 0, rows: tx.prepared().into_iter().map(|order| (order.key(), Row::of(order, 0))).collect() })
    }
}

pub(super) static RECOVER: Routine = Routine {
    name: "xa-recover",
    role: Role::Stock,
    steps: &[
        Step::plain("list", |scope| {
            let database = own_database(scope);
            database::query(scope, database, ListPrepared);
        })
        .then(|scope| {
            for (_, row) in scope.reply::<Answer>().rows {
                if !scope.node::<Participant>().branches.contains(&row.order()) {
                    scope.about(row.order()).start(&IN_DOUBT, Locals::default());
                }
            }
            scope.finish();
        })
        .catch("list-again"),
        Step::plain("list-again", |scope| scope.sleep(ASK_EVERY)).then(|scope| scope.goto("list")),
    ],
};

pub(super) static IN_DOUBT: Routine =
    Routine { name: "xa-in-doubt", role: Role::Stock, steps: &[INQUIRE, AWAIT_DECISION] };

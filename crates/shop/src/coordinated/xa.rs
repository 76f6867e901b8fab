//! The participants of a two-phase commit. The application does its work in both databases and
//! then asks the coordinator to commit, so it can queue for a lock while the coordinator is down.

use std::sync::Arc;

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{
    ActivationId, Caller, Ctx, Envelope, Exception, Finished, Input, Locals, Loss, Node, Routine,
    Scope, Step,
};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::trace::Arg;
use halfwheel_systems::database;
use halfwheel_systems::database::{Blocked, QueryResult, Row, Sql, TransactionEnd, Tx};

use super::branch::own_database;
use super::{BranchCall, COMMIT_REQUEST, INQUIRY, PREPARE, VOTE, branch};
use crate::model::local;
use crate::orders::OrderService;
use crate::role;
use crate::settings::coordinated::timeout;
use crate::stock::release;

const COORDINATOR: NodeId = role::COORDINATOR.first();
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
    service: OrderService,
    branches: Map<EntityId, (ActivationId, Awaits)>,
    has_crashed: bool,
}

impl Participant {
    pub fn new(service: OrderService) -> Self {
        Self { service, branches: Map::default(), has_crashed: false }
    }

    fn wake(&mut self, order: EntityId, news: Awaits, ctx: &mut Ctx) {
        if let Some((id, awaits)) =
            self.branches.get_mut(&order).filter(|(_, awaits)| *awaits == news)
        {
            *awaits = Awaits::Nothing;
            ctx.wake(*id, ());
        }
    }

    fn receive(&mut self, message: &Envelope, order: EntityId, ctx: &mut Ctx) {
        match message.name {
            JOIN => _ = ctx.start(&DEDUCT, Locals::of(message.caller())),
            PREPARE if self.branches.contains(&order) => self.wake(order, Awaits::Prepare, ctx),
            PREPARE => _ = ctx.send(Envelope::new(VOTE, COORDINATOR, false)).tell("xa.votes-no"),
            name if name == BranchCall::Decision.name() => {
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
            Input::Message(message) => {
                if let Some(order) = message.entity() {
                    self.receive(message, order, ctx);
                }
            }
            _ => {}
        }
    }

    fn crash(&mut self, _: Loss) {
        self.branches.clear();
        self.has_crashed = true;
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        self.service.finished(finished, ctx);
        let is_branch =
            [&PLACE, &DEDUCT, &FINISH, &RECOVER].iter().any(|routine| finished.is(routine));
        let Some(order) = finished.entity.filter(|_| is_branch) else { return };
        if !finished.is(&FINISH) {
            self.branches.remove(&order);
        } else if finished.exception.is_none() {
            self.wake(order, Awaits::Decision, ctx);
        }
    }
}

fn wait_for(scope: &mut Scope, news: Awaits, timeout: Millis) {
    let order = scope.entity();
    let id = scope.id;
    scope.node::<Participant>().branches.insert(order, (id, news));
    scope.wait(Some(timeout));
}

/// Until it has voted, a participant may give up alone.
const AWAIT_PREPARE: Step = Step::plain("await-prepare", |scope| {
    wait_for(scope, Awaits::Prepare, timeout(scope.scenario()))
})
.catch("roll-back");

fn prepare(scope: &mut Scope) {
    let database = own_database(scope);
    let end = TransactionEnd::Prepare(scope.entity());
    database::submit(scope, database, Arc::new("xa-prepare"), end);
}

/// A prepare whose connection broke may have landed, so even a no waits for the decision.
const CAST_VOTE: Step = Step::plain("cast-vote", |scope| {
    let yes = scope.caught().is_none();
    scope.hang_up();
    scope.send(Envelope::new(VOTE, COORDINATOR, yes)).tell(if yes {
        "xa.votes-yes"
    } else {
        "xa.votes-no"
    });
});

const AWAIT_DECISION: Step =
    Step::plain("await-decision", |scope| wait_for(scope, Awaits::Decision, ASK_EVERY))
        .then(|scope| scope.finish())
        .catch("inquire");

const INQUIRE: Step = Step::plain("inquire", |scope| {
    scope.send(Envelope::new(INQUIRY, COORDINATOR, ())).tell("xa.in-doubt");
    scope.goto("await-decision");
});

pub(super) static PLACE: Routine = Routine {
    name: "xa-order",
    steps: &[
        local::INSERT_ORDER.catch("roll-back"),
        local::WORK.catch("roll-back"),
        Step::plain("call-stock", |scope| {
            _ = scope
                .call(Envelope::new(JOIN, role::STOCK.first(), ()).over_connection(), None)
                .tell("xa.joins");
        })
        .then(|scope| {
            if !scope.reply::<bool>() {
                scope.throw(STOCK_FAILED);
            }
        })
        .catch("roll-back"),
        Step::plain("ask-to-commit", |scope| {
            _ = scope.send(Envelope::new(COMMIT_REQUEST, COORDINATOR, ())).tell("xa.requests");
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
    steps: &[
        branch::RECEIVE,
        branch::WORK,
        Step::new("deduct", |scope| {
            let database = own_database(scope);
            let deduct = branch::move_stock(scope, 1, 0);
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
            let database = own_database(scope);
            let why = scope.caught().unwrap_or(Exception::TIMEOUT);
            scope.tell("xa.rolls-back-alone").toward(database).with("why", Arg::Word(why.0));
        }),
    ],
};

/// Finding nothing prepared counts as done, since a decision may come twice.
pub(super) static FINISH: Routine = Routine {
    name: "xa-finish",
    steps: &[
        Step::plain("finish", |scope| {
            let database = own_database(scope);
            let order = scope.entity();
            let commit = scope.var();
            let name = if commit { "xa-commit" } else { "xa-rollback" };
            database::submit(
                scope,
                database,
                Arc::new(name),
                TransactionEnd::FinishPrepared { entity: order, commit },
            );
        })
        .then(|scope| {
            let database = own_database(scope);
            match (scope.reply::<QueryResult>().count, scope.var()) {
                (0, _) => scope.note("xa.nothing-prepared"),
                (_, true) => scope.tell("xa.committed"),
                (_, false) => scope.tell("xa.rolled-back"),
            }
            .toward(database);
        }),
        Step::plain("acknowledge", |scope| {
            _ = scope.send(Envelope::new(BranchCall::Decision.ack(), COORDINATOR, ()))
        }),
    ],
};

#[derive(Hash)]
struct ListPrepared;

impl Sql for ListPrepared {
    fn name(&self) -> &'static str {
        "xa-recover"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        Ok(QueryResult {
            count: 0,
            rows: tx.prepared().into_iter().map(|order| (order.key(), Row::of(order, 0))).collect(),
        })
    }
}

pub(super) static RECOVER: Routine = Routine {
    name: "xa-recover",
    steps: &[
        Step::plain("list", |scope| {
            let database = own_database(scope);
            database::query(scope, database, ListPrepared);
        })
        .then(|scope| {
            for (_, row) in scope.reply::<QueryResult>().rows {
                if !scope.node::<Participant>().branches.contains(&row.entity()) {
                    scope.about(row.entity()).start(&IN_DOUBT, Locals::default());
                }
            }
            scope.finish();
        })
        .catch("list-again"),
        Step::plain("list-again", |scope| scope.sleep(ASK_EVERY)).then(|scope| scope.goto("list")),
    ],
};

pub(super) static IN_DOUBT: Routine =
    Routine { name: "xa-in-doubt", steps: &[INQUIRE, AWAIT_DECISION] };

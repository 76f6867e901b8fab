//! What the coordinator runs for one transaction. The three protocols differ in how they reach a
//! decision, and share the rest: log it, and repeat it until every branch has acknowledged it.

use super::coordinator::{BRANCHES, Coordinator, Record};
use super::{PREPARE, Verb, drafts_orders, timeout};
use crate::cast::{NodeId, Role};
use crate::kernel::{Caller, Exception, Message, Routine, Scope, Step};
use crate::shop::settings::{PUBLISH, Publish};
use crate::trace::Arg;

const ORDERS: usize = 0;
const STOCK: usize = 1;

/// Every branch has said yes. Without this local the decision is to roll back.
#[derive(Clone, Copy, Hash)]
struct Agreed;

/// Whether the last round of the second phase went unanswered.
#[derive(Clone, Copy, Hash)]
struct Repeating(bool);

fn record<'s>(scope: &'s mut Scope) -> &'s mut Record {
    let order = scope.order();
    scope.node::<Coordinator>().log.get_or_default(order)
}

fn tally(scope: &mut Scope) -> Option<bool> {
    let order = scope.order();
    scope.node::<Coordinator>().threads.get(&order)?.tally()
}

fn address(scope: &Scope, branch: usize) -> NodeId {
    scope.first_up(BRANCHES[branch]).unwrap_or(BRANCHES[branch].first())
}

const RECOVER: Step = Step::plain("recover", |scope| {
    if scope.locals().find::<Caller>().is_some() {
        return;
    }
    let order = scope.order();
    let (key, step) = match scope.node::<Coordinator>().log.get(&order).map(|record| record.decision) {
        None => ("coordinator.no-record", "log-decision"),
        Some(None) => ("coordinator.found-undecided", "log-decision"),
        Some(Some(_)) => ("coordinator.found-decided", "tell-orders"),
    };
    scope.tell(key);
    scope.goto(step);
});

const GIVE_UP: Step = Step::plain("give-up", |scope| {
    let why = scope.caught().unwrap_or(Exception::TIMEOUT);
    scope.tell("coordinator.gives-up").with("why", Arg::Word(why.0));
    scope.goto("log-decision");
});

/// The commit point: nothing after this write can change the outcome.
const LOG_DECISION: Step = Step::new("log-decision", |scope| {
    let commit = scope.locals().find::<Agreed>().is_some();
    let (owed, key) = match (scope.get(&PUBLISH), commit) {
        (Publish::TwoPhaseCommit, true) => (Some([true; 2]), "coordinator.decides-commit"),
        (Publish::TwoPhaseCommit, false) => (Some([true; 2]), "coordinator.decides-rollback"),
        (Publish::Saga, true) => (Some([drafts_orders(scope.scenario()), false]), "saga.complete"),
        (Publish::Saga, false) => (None, "saga.turns-back"),
        (_, true) => (None, "coordinator.decides-commit"),
        (_, false) => (None, "coordinator.decides-rollback"),
    };
    let record = record(scope);
    *record = Record { decision: Some(commit), owed: owed.unwrap_or(record.owed) };
    scope.tell(key);
})
.catch("log-again");

const LOG_AGAIN: Step =
    Step::plain("log-again", |scope| scope.sleep(timeout(scope.scenario()))).then(|scope| scope.goto("log-decision"));

const ANSWER: Step = Step::plain("answer", |scope| {
    if let Some(caller) = scope.locals().find::<Caller>().copied() {
        scope.send(caller.reply("result", ()));
    }
});

fn tell_branch(scope: &mut Scope, branch: usize) {
    let Record { decision, owed } = *record(scope);
    let commit = decision == Some(true);
    let (verb, key) = match (scope.get(&PUBLISH), commit) {
        (Publish::TwoPhaseCommit, true) => (Verb::Decision, "xa.tells-commit"),
        (Publish::TwoPhaseCommit, false) => (Verb::Decision, "xa.tells-rollback"),
        (Publish::Saga, true) => (Verb::Confirm, "saga.approves"),
        (Publish::Saga, false) => (Verb::Compensate, "saga.compensates"),
        (_, true) => (Verb::Confirm, "tcc.confirms"),
        (_, false) => (Verb::Cancel, "tcc.cancels"),
    };
    let waits_its_turn = verb == Verb::Compensate && branch == ORDERS && owed[STOCK];
    if owed[branch] && !waits_its_turn {
        let key = if matches!(scope.locals().find(), Some(Repeating(true))) { "coordinator.repeats" } else { key };
        let message = Message::new(verb.name(), address(scope, branch), commit);
        scope.send(message).tell(key).with("verb", verb.name());
    }
}

const TELL_ORDERS: Step = Step::plain("tell-orders", |scope| tell_branch(scope, ORDERS));
const TELL_STOCK: Step = Step::plain("tell-stock", |scope| tell_branch(scope, STOCK));

const AWAIT_ACKS: Step = Step::plain("await-acks", |scope| {
    if !record(scope).is_over() {
        scope.wait(Some(timeout(scope.scenario())));
    }
})
.then(|scope| {
    scope.set(Repeating(false));
    if record(scope).is_over() { scope.finish() } else { scope.goto("tell-orders") }
})
.catch("repeat");

const REPEAT: Step = Step::plain("repeat", |scope| {
    scope.set(Repeating(true));
    scope.goto("tell-orders");
});

/// It logs nothing before its decision, so a transaction that it has no record of is rolled back.
pub(super) static TWO_PHASE: Routine = Routine {
    name: "two-phase-commit",
    role: Role::Coordinator,
    steps: &[
        RECOVER,
        Step::plain("prepare-orders", |scope| {
            let asker = scope.var::<Caller>().node;
            scope.send(Message::new(PREPARE, asker, ())).tell("xa.asks");
        }),
        Step::plain("prepare-stock", |scope| {
            _ = scope.send(Message::new(PREPARE, Role::Stock.first(), ())).tell("xa.asks");
        }),
        Step::new("collect-votes", |scope| {
            if tally(scope).is_none() {
                scope.wait(Some(timeout(scope.scenario())));
            }
        })
        .then(|scope| {
            if tally(scope) == Some(true) {
                scope.set(Agreed);
            }
        })
        .catch("give-up"),
        LOG_DECISION,
        TELL_ORDERS,
        TELL_STOCK,
        AWAIT_ACKS,
        REPEAT,
        GIVE_UP,
        LOG_AGAIN,
    ],
};

/// Calls a branch that is already in the log, so that it is undone even if it never hears the call.
fn call_branch(scope: &mut Scope, branch: usize) {
    let (verb, key) =
        if scope.get(&PUBLISH) == Publish::Tcc { (Verb::Try, "tcc.tries") } else { (Verb::Action, "saga.acts") };
    let (message, patience) = (Message::new(verb.name(), address(scope, branch), ()), timeout(scope.scenario()));
    scope.call(message, Some(patience)).tell(key);
}

const BRANCH_BY_BRANCH: &[Step] = &[
    RECOVER,
    Step::plain("enlist-orders", |scope| record(scope).owed[ORDERS] = true),
    Step::plain("call-orders", |scope| call_branch(scope, ORDERS))
        .then(|scope| {
            if !scope.reply::<bool>() {
                scope.goto("log-decision");
            }
        })
        .catch("give-up"),
    Step::plain("enlist-stock", |scope| record(scope).owed[STOCK] = true),
    Step::plain("call-stock", |scope| call_branch(scope, STOCK))
        .then(|scope| {
            if scope.reply::<bool>() {
                scope.set(Agreed);
            }
        })
        .catch("give-up"),
    LOG_DECISION,
    ANSWER,
    TELL_ORDERS,
    TELL_STOCK,
    AWAIT_ACKS,
    REPEAT,
    GIVE_UP,
    LOG_AGAIN,
];

pub(super) static TCC: Routine = Routine { name: "tcc", role: Role::Coordinator, steps: BRANCH_BY_BRANCH };
pub(super) static SAGA: Routine = Routine { name: "saga", role: Role::Coordinator, steps: BRANCH_BY_BRANCH };

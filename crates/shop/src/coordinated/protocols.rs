//! What the coordinator runs for one transaction. The three protocols differ in how they reach a
//! decision, and share the rest: log it, and repeat it until every branch has acknowledged it.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Caller, Envelope, Exception, Routine, Scope, Step};
use halfwheel_sim::trace::Arg;

use super::coordinator::{BRANCHES, Coordinator, GlobalTransaction};
use super::{BranchCall, BranchNumber, MAX_BRANCHES, PREPARE};
use crate::role;
use crate::settings::coordinated::{drafts_orders, timeout};
use crate::settings::shop::{PUBLISH, Publish};

const ORDERS: usize = 0;
const STOCK: usize = 1;

/// Every branch has said yes. Without this local the decision is to roll back.
#[derive(Clone, Copy, Hash)]
struct Agreed;

/// Whether the last round of the second phase went unanswered.
#[derive(Clone, Copy, Hash)]
struct Repeating(bool);

fn record<'s>(scope: &'s mut Scope) -> &'s mut GlobalTransaction {
    let order = scope.entity();
    scope.node::<Coordinator>().log.get_or_default(order)
}

fn tally(scope: &mut Scope) -> Option<bool> {
    let order = scope.entity();
    scope.node::<Coordinator>().threads.get(&order)?.tally()
}

fn address(scope: &Scope, branch: usize) -> NodeId {
    scope.first_up(BRANCHES[branch]).unwrap_or(BRANCHES[branch].first())
}

const RECOVER: Step = Step::plain("recover", |scope| {
    if scope.locals().find::<Caller>().is_some() {
        return;
    }
    let order = scope.entity();
    let (key, step) =
        match scope.node::<Coordinator>().log.get(&order).map(|record| record.decision) {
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
        (Publish::TwoPhaseCommit, true) => (Some([1; 2]), "coordinator.decides-commit"),
        (Publish::TwoPhaseCommit, false) => (Some([1; 2]), "coordinator.decides-rollback"),
        (Publish::Saga, true) => {
            (Some([drafts_orders(scope.scenario()).into(), 0]), "saga.complete")
        }
        (Publish::Saga, false) => (None, "saga.turns-back"),
        (_, true) => (None, "coordinator.decides-commit"),
        (_, false) => (None, "coordinator.decides-rollback"),
    };
    let record = record(scope);
    *record = GlobalTransaction { decision: Some(commit), owed: owed.unwrap_or(record.owed) };
    scope.tell(key);
})
.catch("log-again");

const LOG_AGAIN: Step = Step::plain("log-again", |scope| scope.sleep(timeout(scope.scenario())))
    .then(|scope| scope.goto("log-decision"));

const ANSWER: Step = Step::plain("answer", |scope| {
    if let Some(caller) = scope.locals().find::<Caller>().copied() {
        scope.send(caller.reply("result", ()));
    }
});

fn tell_branch(scope: &mut Scope, branch: usize) {
    let GlobalTransaction { decision, owed } = *record(scope);
    let commit = decision == Some(true);
    let (verb, key) = match (scope.get(&PUBLISH), commit) {
        (Publish::TwoPhaseCommit, true) => (BranchCall::Decision, "xa.tells-commit"),
        (Publish::TwoPhaseCommit, false) => (BranchCall::Decision, "xa.tells-rollback"),
        (Publish::Saga, true) => (BranchCall::Confirm, "saga.approves"),
        (Publish::Saga, false) => (BranchCall::Compensate, "saga.compensates"),
        (_, true) => (BranchCall::Confirm, "tcc.confirms"),
        (_, false) => (BranchCall::Cancel, "tcc.cancels"),
    };
    let waits_its_turn = verb == BranchCall::Compensate && branch == ORDERS && owed[STOCK] > 0;
    for number in
        (0..MAX_BRANCHES).filter(|number| owed[branch] & 1 << number != 0 && !waits_its_turn)
    {
        let key = if matches!(scope.locals().find(), Some(Repeating(true))) {
            "coordinator.repeats"
        } else {
            key
        };
        let to = address(scope, branch);
        let message = if verb == BranchCall::Decision {
            Envelope::new(verb.name(), to, commit)
        } else {
            Envelope::new(verb.name(), to, BranchNumber(number))
        };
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

/// The coordinator of a two-phase commit logs nothing before its decision, so a transaction that it
/// has no record of is rolled back.
pub(super) static TWO_PHASE: Routine = Routine {
    name: "two-phase-commit",
    steps: &[
        RECOVER,
        Step::plain("prepare-orders", |scope| {
            let asker = scope.var::<Caller>().node;
            scope.send(Envelope::new(PREPARE, asker, ())).tell("xa.asks");
        }),
        Step::plain("prepare-stock", |scope| {
            _ = scope.send(Envelope::new(PREPARE, role::STOCK.first(), ())).tell("xa.asks");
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
    let (verb, key) = if scope.get(&PUBLISH) == Publish::Tcc {
        (BranchCall::Try, "tcc.tries")
    } else {
        (BranchCall::Action, "saga.acts")
    };
    let message = Envelope::new(verb.name(), address(scope, branch), ());
    let timeout = timeout(scope.scenario());
    scope.call(message, Some(timeout)).tell(key);
}

const BRANCH_BY_BRANCH: &[Step] = &[
    RECOVER,
    Step::plain("enlist-orders", |scope| record(scope).owed[ORDERS] = 1),
    Step::plain("call-orders", |scope| call_branch(scope, ORDERS))
        .then(|scope| {
            if !scope.reply::<bool>() {
                scope.goto("log-decision");
            }
        })
        .catch("give-up"),
    Step::plain("enlist-stock", |scope| record(scope).owed[STOCK] = 1),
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

pub(super) static TCC: Routine = Routine { name: "tcc", steps: BRANCH_BY_BRANCH };
pub(super) static SAGA: Routine = Routine { name: "saga", steps: BRANCH_BY_BRANCH };

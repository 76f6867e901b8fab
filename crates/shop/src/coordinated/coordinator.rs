//! The coordinator as a node: its log, and the messages that reach it outside a call.

use halfwheel_sim::cast::{EntityId, Role};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{
    ActivationId, Ctx, Envelope, Finished, Input, Locals, Loss, Node, Peek,
};
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, NodeView, Panel, TableRow, Tone};

use super::{
    BEGIN, BranchCall, BranchNumber, COMMIT_REQUEST, INQUIRY, MAX_BRANCHES, REGISTER, VOTE,
    protocol,
};
use crate::role;
use crate::settings::coordinated::{is_saga, is_xa};

/// The two branches of every global transaction, in the order that they run.
pub(super) const BRANCHES: [Role; 2] = [role::ORDERS, role::STOCK];

#[derive(Clone, Copy, Default, Hash)]
pub(super) struct GlobalTransaction {
    /// Whether to commit, once that is decided.
    pub decision: Option<bool>,
    /// For each service, a bit for each of its branches that has yet to acknowledge the decision.
    pub owed: [u8; 2],
}

impl GlobalTransaction {
    pub fn is_over(self) -> bool {
        self.decision.is_some() && self.owed == [0; 2]
    }

    fn row(self, order: EntityId) -> TableRow {
        let (state, tone) = match (self.decision, self.is_over()) {
            (None, _) => ("RUNNING", Tone::Tentative),
            (Some(true), false) => ("COMMITTING", Tone::Solid),
            (Some(true), true) => ("COMMITTED", Tone::Spent),
            (Some(false), false) => ("ROLLING_BACK", Tone::Solid),
            (Some(false), true) => ("ROLLED_BACK", Tone::Void),
        };
        let branches = ["", "orders", "stock", "orders, stock"]
            [usize::from(self.owed[0] > 0) + 2 * usize::from(self.owed[1] > 0)];
        TableRow {
            entity: Some(order),
            values: vec![order.into(), state.into(), branches.into()],
            tone,
            action: None,
        }
    }
}

/// The routine that is seeing one transaction through.
#[derive(Clone, Copy, Hash)]
pub(super) struct Thread {
    id: ActivationId,
    pub votes: [Option<bool>; 2],
}

impl Thread {
    /// Whether all branches said yes, once that is known.
    pub fn tally(self) -> Option<bool> {
        if self.votes.contains(&Some(false)) {
            Some(false)
        } else {
            self.votes[0].and(self.votes[1])
        }
    }
}

#[derive(Clone, Default, Hash)]
pub(super) struct Coordinator {
    /// The transaction log, flushed at every write.
    pub log: Map<EntityId, GlobalTransaction>,
    pub threads: Map<EntityId, Thread>,
}

impl Coordinator {
    /// A routine with no caller among its locals takes up a transaction that a crash interrupted.
    fn start(&mut self, order: EntityId, locals: Locals, ctx: &mut Ctx) {
        let routine = protocol(ctx.scenario());
        let id = ctx.about(order).start(routine, locals);
        self.threads.insert(order, Thread { id, votes: [None; 2] });
    }

    fn receive(&mut self, message: &Envelope, order: EntityId, ctx: &mut Ctx) {
        let branch = usize::from(message.from.role == role::STOCK);
        let decision = self.log.get(&order).and_then(|record| record.decision);
        match (message.name, self.threads.get_mut(&order), decision) {
            (BEGIN | COMMIT_REQUEST, None, None) => {
                self.start(order, Locals::of(message.caller()), ctx)
            }
            (REGISTER, ..) => {
                let open = self.log.get_mut(&order).filter(|record| record.decision.is_none());
                let owed = open
                    .map(|record| &mut record.owed[branch])
                    .filter(|owed| owed.count_ones() < MAX_BRANCHES.into());
                let number = owed.map(|owed| {
                    *owed = *owed << 1 | 1;
                    BranchNumber(owed.count_ones() as u8 - 1)
                });
                ctx.send(message.caller().reply("result", number));
            }
            (INQUIRY, None, None) => self.start(order, Locals::default(), ctx),
            (INQUIRY, _, Some(commit)) => {
                let key = if commit { "xa.answers-commit" } else { "xa.answers-rollback" };
                ctx.send(Envelope::new(BranchCall::Decision.name(), message.from, commit))
                    .tell(key);
            }
            (VOTE, Some(thread), None) if thread.tally().is_none() => {
                thread.votes[branch] = thread.votes[branch].or(message.get().copied());
                if thread.tally().is_some() {
                    ctx.wake(thread.id, ());
                }
            }
            (name, Some(thread), Some(_)) if acknowledges_decision(name) => {
                let record = self.log.get_or_default(order);
                let bit = 1 << message.get().map_or(0, |BranchNumber(number)| *number);
                let was_owed = record.owed[branch] & bit != 0;
                record.owed[branch] &= !bit;
                // A saga undoes one step at a time, so each answer lets it go on.
                if was_owed && (record.is_over() || is_saga(ctx.scenario())) {
                    ctx.wake(thread.id, ());
                }
            }
            _ => {}
        }
    }
}

fn acknowledges_decision(name: &str) -> bool {
    BranchCall::ALL.iter().any(|verb| !verb.is_first_phase() && verb.ack() == name)
}

impl Node for Coordinator {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                let open = self.log.iter().filter(|(_, record)| !record.is_over());
                for order in open.map(|(order, _)| *order).collect::<Vec<_>>() {
                    self.start(order, Locals::default(), ctx);
                }
            }
            Input::Message(message) => {
                if let Some(order) = message.entity() {
                    self.receive(message, order, ctx);
                }
            }
            _ => {}
        }
    }

    fn crash(&mut self, loss: Loss) {
        self.threads.clear();
        if loss == Loss::Disk {
            self.log.clear();
        }
    }

    fn finished(&mut self, finished: &Finished, _: &mut Ctx) {
        finished.entity.and_then(|order| self.threads.remove(&order));
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        let log =
            Body::table(&["xid", "state", "open_branches"], self.log.iter(), |(order, record)| {
                record.row(*order)
            });
        view.panels.push(Panel::stored("panel.coordinator-log", "", log));
        if is_xa(peek.scenario()) {
            let word = |vote: Option<bool>| {
                vote.map_or(Arg::Name("?"), |yes| Arg::Name(if yes { "YES" } else { "NO" }))
            };
            let votes =
                Body::table(&["xid", "orders", "stock"], self.threads.iter(), |(order, thread)| {
                    TableRow {
                        entity: Some(*order),
                        values: vec![(*order).into(), word(thread.votes[0]), word(thread.votes[1])],
                        ..TableRow::default()
                    }
                });
            view.panels.push(Panel::in_memory("panel.votes", "", votes));
        }
    }
}

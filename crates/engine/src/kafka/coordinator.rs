//! The transaction coordinator: it logs each change to `__transaction_state`, answers, and sends the markers.

use super::settings::{ABORT_SCAN, PROTOCOL, Protocol, TRANSACTION_TIMEOUT, is_kafka};
use super::transaction::{Phase, Ruling, Transaction};
use super::wire::*;
use crate::cast::{OrderId, Role};
use crate::collections::{Log, Map};
use crate::kernel::{Caller, Ctx, Input, Job, Locals, Loss, Message, Node, Peek, Routine, Scope, Step};
use crate::time::{DAY, MINUTE, Millis, SECOND};
use crate::trace::Arg;
use crate::view::NodeView;

pub(super) const SCAN: &str = "abort-scan";
/// `transaction.max.timeout.ms`
const LONGEST_TIMEOUT: Millis = 15 * MINUTE;
/// `transactional.id.expiration.ms`
const ID_EXPIRY: Millis = 7 * DAY;
/// Any number would do. This one is not mistaken for an epoch or an offset.
const FIRST_PRODUCER_ID: u32 = 7;

#[derive(Clone, Default, Hash)]
pub struct Coordinator {
    pub(super) replicated: Replicated,
    pub(super) memory: Map<Name, Cached>,
    /// The open transactions of `memory` by their start, since the next to time out is asked for after every turn.
    ongoing: Map<(i64, Name), ()>,
}

/// It has three replicas, so no fault of one node takes any of it.
#[derive(Clone, Default, Hash)]
pub(super) struct Replicated {
    pub log: Log<(Name, Transaction)>,
    producer_ids: u32,
    epoch: u32,
}

#[derive(Clone, Default, Hash)]
pub(super) struct Cached {
    /// Absent until its first record is logged.
    pub transaction: Option<Transaction>,
    writing: bool,
    markers_out: u32,
    /// A Pulsar client, waiting for the markers.
    waiting: Option<Caller>,
    /// For the story only.
    order: Option<OrderId>,
}

impl Coordinator {
    /// Replays the log. A decided transaction is finished, and an open one is left open.
    fn load(&mut self, ctx: &mut Ctx) {
        self.replicated.epoch += 1;
        for (id, transaction) in self.replicated.log.clone().iter() {
            self.cache(id, transaction.clone());
        }
        for (id, transaction) in self.transactions().map(|(id, known)| (id.clone(), known.clone())).collect::<Vec<_>>()
        {
            let key = match transaction.phase {
                Phase::Prepare(_) => "kafka.recovers-decided",
                Phase::Ongoing => "kafka.recovers-open",
                _ => continue,
            };
            let state = transaction.phase.name(ctx.get(&PROTOCOL));
            ctx.tell(key).with("id", text(&id)).with("state", state);
            self.send_markers(&id, &transaction, ctx);
        }
        ctx.every(Job::new(SCAN, ctx.get(&ABORT_SCAN)));
    }

    fn cache(&mut self, id: &Name, next: Transaction) -> &mut Cached {
        let cached = self.memory.get_or_default(id.clone());
        if let Some(before) = cached.transaction.as_ref().filter(|before| before.phase == Phase::Ongoing) {
            self.ongoing.remove(&(before.started, id.clone()));
        }
        if next.phase == Phase::Ongoing {
            self.ongoing.insert((next.started, id.clone()), ());
        }
        cached.transaction = Some(next);
        cached
    }

    pub(super) fn transactions(&self) -> impl Iterator<Item = (&Name, &Transaction)> {
        self.memory.iter().filter_map(|(id, cached)| Some((id, cached.transaction.as_ref()?)))
    }

    /// Each open transaction, with the first instant at which it counts as timed out. The earliest comes first.
    pub(super) fn deadlines(&self, timeout: Millis) -> impl Iterator<Item = (&Name, i64)> {
        let open = self.ongoing.iter().map(move |((started, id), ())| (id, started + timeout as i64 + 1));
        open.filter(|(id, _)| self.memory.get(id).is_some_and(|cached| !cached.writing))
    }

    fn rule(&mut self, Request { transactional_id, ask }: &Request, ctx: &Ctx) -> Result<Ruling, Code> {
        if ctx.get(&TRANSACTION_TIMEOUT) > LONGEST_TIMEOUT {
            return Err(Code::InvalidTimeout);
        }
        let cached = self.memory.get_or_default(transactional_id.clone());
        let expired = |known: &&Transaction| known.is_idle() && known.updated + ID_EXPIRY as i64 <= ctx.wall();
        let ruling = match (cached.transaction.as_ref().filter(|known| !expired(known)), ask) {
            (Some(known), _) => known.rule(ask, cached.writing, ctx.get(&PROTOCOL), ctx.wall())?,
            (None, _) if cached.writing => return Err(Code::Busy),
            (None, Ask::Init(_)) => {
                let producer = ProducerId::Transactional(FIRST_PRODUCER_ID + self.replicated.producer_ids);
                self.replicated.producer_ids += 1;
                Transaction::empty(Session { producer, epoch: 0 }).into()
            }
            (None, _) => return Err(Code::UnknownProducer),
        };
        cached.writing |= ruling.write.is_some();
        Ok(ruling)
    }

    fn write(&mut self, id: &Name, mut next: Transaction, ctx: &Ctx) -> &mut Cached {
        next.updated = ctx.wall();
        self.replicated.log.push((id.clone(), next.clone()));
        let cached = self.cache(id, next);
        cached.writing = false;
        cached
    }

    /// Does nothing unless the transaction is decided.
    fn send_markers(&mut self, id: &Name, transaction: &Transaction, ctx: &mut Ctx) {
        let Phase::Prepare(verdict) = transaction.phase else { return };
        let marker = Marker { session: transaction.session, verdict, coordinator_epoch: self.replicated.epoch };
        self.memory.get_or_default(id.clone()).markers_out = transaction.partitions.len() as u32;
        let locals = Locals::of(id.clone()).and(transaction.completed(verdict));
        for partition in transaction.partitions.iter().cloned() {
            ctx.start(&MARK, locals.clone().and(WriteMarker { partition, marker: marker.clone() }));
        }
        if transaction.partitions.is_empty() {
            ctx.start(&COMPLETE, locals);
        }
    }
}

impl Node for Coordinator {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => self.load(ctx),
            Input::Message(message) => {
                if let Some(request) = message.get::<Request>() {
                    ctx.start(&SERVE, Locals::of(request.clone()).and(message.caller()));
                }
            }
            Input::Job(SCAN) => {
                let (timeout, now) = (ctx.get(&TRANSACTION_TIMEOUT), ctx.wall());
                let mut overdue = Map::default();
                for (id, _) in self.deadlines(timeout).take_while(|(_, deadline)| *deadline <= now) {
                    overdue.insert(id, ());
                }
                for &(id, ()) in overdue.iter() {
                    ctx.about(self.memory.get(id).and_then(|cached| cached.order));
                    ctx.tell("kafka.timed-out").with("id", text(id)).with("timeout", Arg::duration(timeout));
                    ctx.start(&SERVE, Locals::of(Request { transactional_id: id.clone(), ask: Ask::Expire }));
                }
            }
            _ => {}
        }
    }

    fn crash(&mut self, _: Loss) {
        self.memory.clear();
        self.ongoing.clear();
    }

    fn next_work_at(&self, _scan: &'static str, peek: &Peek) -> Option<Millis> {
        self.deadlines(peek.get(&TRANSACTION_TIMEOUT)).next().map(|(_, deadline)| peek.when_wall_reads(deadline))
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        super::panels::show_coordinator(self, view, peek);
    }
}

const fn logging(name: &'static str) -> Step {
    Step::new(name, log_change).then(|scope| scope.goto("answer")).catch("not-logged")
}

pub static SERVE: Routine = Routine {
    name: "kafka-coordinator",
    role: Role::Coordinator,
    steps: &[
        Step::plain("decide", decide),
        logging("log-empty"),
        logging("log-ongoing"),
        logging("log-prepare"),
        Step::plain("not-logged", |scope| {
            let id = scope.var::<Request>().transactional_id;
            scope.node::<Coordinator>().memory.get_or_default(id).writing = false;
            scope.set(Ruling::from(Err(Code::Unavailable)));
        }),
        Step::plain("answer", answer),
        Step::plain("send-markers", |scope| {
            let (id, write) = (scope.var::<Request>().transactional_id, scope.var::<Ruling>().write);
            let (coordinator, ctx) = scope.split::<Coordinator>();
            write.inspect(|written| coordinator.send_markers(&id, written, ctx));
        }),
    ],
};

fn decide(scope: &mut Scope) {
    let request: Request = scope.var();
    let (coordinator, ctx) = scope.split::<Coordinator>();
    let ruling = coordinator.rule(&request, ctx).unwrap_or_else(|code| Err(code).into());
    scope.goto(match ruling.write.as_ref().map(|next| next.phase) {
        None => "answer",
        Some(Phase::Empty) => "log-empty",
        Some(Phase::Ongoing) => "log-ongoing",
        Some(_) => "log-prepare",
    });
    scope.set(ruling);
}

fn log_change(scope: &mut Scope) {
    let (Request { transactional_id: id, ask }, ruling): (Request, Ruling) = (scope.var(), scope.var());
    let Some(next) = ruling.write else { return };
    let caller = scope.locals().find::<Caller>().copied();
    let (coordinator, ctx) = scope.split::<Coordinator>();
    let cached = coordinator.write(&id, next.clone(), ctx);
    let (protocol, timeout) = (ctx.get(&PROTOCOL), ctx.get(&TRANSACTION_TIMEOUT));
    let is_subject = is_kafka(ctx.scenario());
    let telling = match ask {
        Ask::Add(..) if next.partitions.len() == 1 => {
            cached.order = caller.and_then(|caller| caller.order);
            ctx.expect_attempt("transaction", 0, ctx.now() + timeout + ctx.get(&ABORT_SCAN));
            tell_routine(ctx.note(""), "kafka.ongoing", is_subject).with("timeout", Arg::duration(timeout))
        }
        Ask::Init(_) if next.phase != Phase::Empty => ctx.tell("kafka.fences"),
        Ask::End(..) => tell_routine(ctx.note(""), "kafka.decided", is_subject),
        _ => ctx.note("kafka.logged"),
    };
    telling.with("id", text(&id)).with("state", next.phase.name(protocol)).with("epoch", next.session.epoch);
}

fn answer(scope: &mut Scope) {
    let Some(caller) = scope.locals().find::<Caller>().copied() else { return };
    let (Request { transactional_id: id, ask }, Ruling { write, answer }) = (scope.var(), scope.var());
    let decided = matches!(ask, Ask::End(..)) && write.is_some();
    if decided && scope.get(&PROTOCOL) == Protocol::Pulsar {
        scope.node::<Coordinator>().memory.get_or_default(id).waiting = Some(caller);
        return;
    }
    let name = match ask {
        Ask::Init(_) => "init-ack",
        Ask::End(..) => "end-ack",
        _ => "partition-ack",
    };
    let is_subject = is_kafka(scope.scenario());
    let telling = scope.send(caller.reply(name, answer));
    match (answer, ask) {
        (Err(code @ (Code::Busy | Code::Unavailable)), _) => telling.note("kafka.busy").with("code", code.name()),
        (Err(code), Ask::Init(_) | Ask::End(..)) => telling.tell("kafka.refused").with("code", code.name()),
        (Err(code), _) => telling.note("kafka.refused").with("code", code.name()),
        (Ok(session), Ask::Init(_)) => tell_routine(telling, "kafka.session", is_subject)
            .with("producer", session.number())
            .with("epoch", session.epoch),
        (Ok(_), Ask::End(_, Verdict::Commit)) if decided => tell_routine(telling, "kafka.answers-early", is_subject),
        (Ok(_), Ask::End(..)) if !decided => telling.tell("kafka.answers-again"),
        (Ok(_), _) => telling,
    };
}

/// One for each partition, side by side. The last to be acknowledged completes the transaction.
pub static MARK: Routine = Routine {
    name: "kafka-marker",
    role: Role::Coordinator,
    steps: &[
        Step::plain("send", send_marker).catch("send"),
        Step::plain("count", |scope| {
            let id: Name = scope.var();
            let cached = scope.node::<Coordinator>().memory.get_or_default(id);
            cached.markers_out -= 1;
            if cached.markers_out == 0 {
                scope.run(&COMPLETE);
            }
        }),
    ],
};

fn send_marker(scope: &mut Scope) {
    let write: WriteMarker = scope.var();
    let key = match (write.marker.verdict, *write.partition.name == *OFFSETS_TOPIC) {
        (Verdict::Commit, false) => "kafka.commit-marker",
        (Verdict::Abort, false) => "kafka.abort-marker",
        (Verdict::Commit, true) => "kafka.commit-offsets-marker",
        (Verdict::Abort, true) => "kafka.abort-offsets-marker",
    };
    let partition = text(&write.partition.name);
    let message = Message::new("marker", write.partition.leader, write);
    scope.call_reconnecting(message, REQUEST_TIMEOUT).tell(key).with("partition", partition);
}

pub static COMPLETE: Routine = Routine {
    name: "kafka-complete",
    role: Role::Coordinator,
    steps: &[
        Step::new("log-complete", log_completion).catch("back-off"),
        Step::plain("answer", |scope| {
            let (id, done): (Name, Transaction) = (scope.var(), scope.var());
            if let Some(caller) = scope.node::<Coordinator>().memory.get_or_default(id).waiting.take() {
                scope.send(caller.reply("end-ack", Answer::Ok(done.session))).tell("kafka.answers-late");
            }
            scope.finish();
        }),
        Step::plain("back-off", |scope| scope.sleep(SECOND)).then(|scope| scope.goto("log-complete")),
    ],
};

fn log_completion(scope: &mut Scope) {
    let (id, done): (Name, Transaction) = (scope.var(), scope.var());
    let (state, epoch) = (done.phase.name(scope.get(&PROTOCOL)), done.session.epoch);
    let (coordinator, ctx) = scope.split::<Coordinator>();
    coordinator.write(&id, done, ctx);
    ctx.note("kafka.logged").with("id", text(&id)).with("state", state).with("epoch", epoch);
}

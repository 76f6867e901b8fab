//! The transaction coordinator: it logs each change to `__transaction_state`, answers, and sends
//! the markers.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::{Log, Map};
use halfwheel_sim::kernel::{
    Caller, Ctx, Envelope, Input, Job, Locals, Loss, Node, Peek, Routine, Scope, Step,
};
use halfwheel_sim::time::{DAY, MINUTE, Millis, SECOND};
use halfwheel_sim::view::NodeView;

use super::transaction::{Transaction, Transition};
use super::wire::{Marker, ProducerId, WriteMarker};
use super::{
    CoordinatorRequest, ErrorCode, Event, LogReason, Name, Protocol, REQUEST_TIMEOUT, RequestKind,
    Response, Session, TransactionState,
};

pub(super) const SCAN: &str = "abort-scan";
/// `transaction.max.timeout.ms`
const MAX_TIMEOUT: Millis = 15 * MINUTE;
/// `transactional.id.expiration.ms`
const ID_EXPIRY: Millis = 7 * DAY;
/// Any number would do. This one is not mistaken for an epoch or an offset.
const FIRST_PRODUCER_ID: u32 = 7;

#[derive(Clone, Copy, Hash)]
pub struct CoordinatorConfig {
    pub protocol: &'static Protocol,
    /// `transaction.timeout.ms`, which every producer asks for.
    pub transaction_timeout: Millis,
    /// `transaction.abort.timed.out.transaction.cleanup.interval.ms`
    pub abort_scan: Millis,
}

#[derive(Clone, Hash)]
pub struct Coordinator {
    pub(super) config: CoordinatorConfig,
    pub(super) replicated: Replicated,
    pub(super) memory: Map<Name, Cached>,
    /// The open transactions of `memory` by their start, since the next to time out is asked for
    /// after every turn.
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
    /// The client, if the protocol has it wait for the markers.
    waiting: Option<Caller>,
    /// The entity that the open transaction is about, for reporting its timeout.
    entity: Option<EntityId>,
}

impl Coordinator {
    pub fn new(config: CoordinatorConfig) -> Self {
        Self {
            config,
            replicated: Replicated::default(),
            memory: Map::default(),
            ongoing: Map::default(),
        }
    }

    /// Replays the log. A decided transaction is finished, and an open one is left open.
    fn load(&mut self, ctx: &mut Ctx) {
        self.replicated.epoch += 1;
        for (id, transaction) in self.replicated.log.clone().iter() {
            self.cache(id, transaction.clone());
        }
        for (id, transaction) in
            self.transactions().map(|(id, known)| (id.clone(), known.clone())).collect::<Vec<_>>()
        {
            let is_decided = match transaction.state {
                TransactionState::Prepare(_) => true,
                TransactionState::Ongoing => false,
                _ => continue,
            };
            let state = (self.config.protocol.state_name)(transaction.state);
            ctx.emit(&Event::TransactionRecovered { id: id.clone(), state, is_decided });
            self.send_markers(&id, &transaction, ctx);
        }
        ctx.every(Job::new(SCAN, self.config.abort_scan));
    }

    fn cache(&mut self, id: &Name, next: Transaction) -> &mut Cached {
        let cached = self.memory.get_or_default(id.clone());
        if let Some(before) =
            cached.transaction.as_ref().filter(|before| before.state == TransactionState::Ongoing)
        {
            self.ongoing.remove(&(before.started, id.clone()));
        }
        if next.state == TransactionState::Ongoing {
            self.ongoing.insert((next.started, id.clone()), ());
        }
        cached.transaction = Some(next);
        cached
    }

    pub(super) fn transactions(&self) -> impl Iterator<Item = (&Name, &Transaction)> {
        self.memory.iter().filter_map(|(id, cached)| Some((id, cached.transaction.as_ref()?)))
    }

    /// Each open transaction, with the first instant at which it counts as timed out. The earliest
    /// comes first.
    pub(super) fn deadlines(&self, timeout: Millis) -> impl Iterator<Item = (&Name, i64)> {
        let open =
            self.ongoing.iter().map(move |((started, id), ())| (id, started + timeout as i64 + 1));
        open.filter(|(id, _)| self.memory.get(id).is_some_and(|cached| !cached.writing))
    }

    fn transition(
        &mut self,
        CoordinatorRequest { transactional_id, kind }: &CoordinatorRequest,
        ctx: &Ctx,
    ) -> Result<Transition, ErrorCode> {
        if self.config.transaction_timeout > MAX_TIMEOUT {
            return Err(ErrorCode::InvalidTimeout);
        }
        let cached = self.memory.get_or_default(transactional_id.clone());
        let expired = |known: &&Transaction| {
            known.is_idle() && known.updated + ID_EXPIRY as i64 <= ctx.wall()
        };
        let transition = match (cached.transaction.as_ref().filter(|known| !expired(known)), kind) {
            (Some(known), _) => {
                known.transition(kind, cached.writing, self.config.protocol, ctx.wall())?
            }
            (None, _) if cached.writing => return Err(ErrorCode::Busy),
            (None, RequestKind::Init(_)) => {
                let producer =
                    ProducerId::Transactional(FIRST_PRODUCER_ID + self.replicated.producer_ids);
                self.replicated.producer_ids += 1;
                Transaction::empty(Session { producer, epoch: 0 }).into()
            }
            (None, _) => return Err(ErrorCode::UnknownProducer),
        };
        cached.writing |= transition.write.is_some();
        Ok(transition)
    }

    fn write(&mut self, id: &Name, mut next: Transaction, reason: LogReason, ctx: &mut Ctx) {
        let state = (self.config.protocol.state_name)(next.state);
        ctx.emit(&Event::Logged { id: id.clone(), state, epoch: next.session.epoch, reason });
        next.updated = ctx.wall();
        self.replicated.log.push((id.clone(), next.clone()));
        self.cache(id, next).writing = false;
    }

    /// Does nothing unless the transaction is decided.
    fn send_markers(&mut self, id: &Name, transaction: &Transaction, ctx: &mut Ctx) {
        let TransactionState::Prepare(result) = transaction.state else { return };
        let marker = Marker {
            session: transaction.session,
            result,
            coordinator_epoch: self.replicated.epoch,
        };
        self.memory.get_or_default(id.clone()).markers_out = transaction.partitions.len() as u32;
        let locals = Locals::of(id.clone()).and(transaction.completed(result));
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
            Input::Message(envelope) => {
                if let Some(request) = envelope.get::<CoordinatorRequest>() {
                    ctx.start(&SERVE, Locals::of(request.clone()).and(envelope.caller()));
                }
            }
            Input::Job(SCAN) => {
                let timeout = self.config.transaction_timeout;
                let now = ctx.wall();
                let mut overdue = Map::default();
                for (id, _) in self.deadlines(timeout).take_while(|(_, deadline)| *deadline <= now)
                {
                    overdue.insert(id, ());
                }
                for &(id, ()) in overdue.iter() {
                    ctx.about(self.memory.get(id).and_then(|cached| cached.entity));
                    ctx.emit(&Event::TransactionTimedOut { id: id.clone(), timeout });
                    ctx.start(
                        &SERVE,
                        Locals::of(CoordinatorRequest {
                            transactional_id: id.clone(),
                            kind: RequestKind::Expire,
                        }),
                    );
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
        self.deadlines(self.config.transaction_timeout)
            .next()
            .map(|(_, deadline)| peek.when_wall_reads(deadline))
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
    steps: &[
        Step::plain("decide", decide),
        logging("log-empty"),
        logging("log-ongoing"),
        logging("log-prepare"),
        Step::plain("not-logged", |scope| {
            let id = scope.var::<CoordinatorRequest>().transactional_id;
            scope.node::<Coordinator>().memory.get_or_default(id).writing = false;
            scope.set(Transition::from(Err(ErrorCode::Unavailable)));
        }),
        Step::plain("answer", answer),
        Step::plain("send-markers", |scope| {
            let id = scope.var::<CoordinatorRequest>().transactional_id;
            let write = scope.var::<Transition>().write;
            let (coordinator, ctx) = scope.split::<Coordinator>();
            write.inspect(|written| coordinator.send_markers(&id, written, ctx));
        }),
    ],
};

fn decide(scope: &mut Scope) {
    let request: CoordinatorRequest = scope.var();
    let (coordinator, ctx) = scope.split::<Coordinator>();
    let transition = coordinator.transition(&request, ctx).unwrap_or_else(|code| Err(code).into());
    scope.goto(match transition.write.as_ref().map(|next| next.state) {
        None => "answer",
        Some(TransactionState::Empty) => "log-empty",
        Some(TransactionState::Ongoing) => "log-ongoing",
        Some(_) => "log-prepare",
    });
    scope.set(transition);
}

fn log_change(scope: &mut Scope) {
    let CoordinatorRequest { transactional_id: id, kind } = scope.var();
    let Some(next) = scope.var::<Transition>().write else { return };
    let entity = scope.locals().find::<Caller>().and_then(|caller| caller.entity);
    let (coordinator, ctx) = scope.split::<Coordinator>();
    let CoordinatorConfig { transaction_timeout: timeout, abort_scan, .. } = coordinator.config;
    let reason = match kind {
        RequestKind::Add(..) if next.partitions.len() == 1 => LogReason::Opened { timeout },
        RequestKind::Init(_) if next.state != TransactionState::Empty => LogReason::Fenced,
        RequestKind::End(..) => LogReason::Decided,
        _ => LogReason::Other,
    };
    coordinator.write(&id, next, reason, ctx);
    if let LogReason::Opened { .. } = reason {
        coordinator.memory.get_or_default(id).entity = entity;
        ctx.expect_attempt("transaction", 0, ctx.now() + timeout + abort_scan);
    }
}

fn answer(scope: &mut Scope) {
    let Some(caller) = scope.locals().find::<Caller>().copied() else { return };
    let CoordinatorRequest { transactional_id: id, kind } = scope.var();
    let Transition { write, answer } = scope.var();
    let has_decided = matches!(kind, RequestKind::End(..)) && write.is_some();
    let coordinator = scope.node::<Coordinator>();
    if has_decided && coordinator.config.protocol.answers_after_markers {
        coordinator.memory.get_or_default(id).waiting = Some(caller);
        return;
    }
    let name = match kind {
        RequestKind::Init(_) => "init-ack",
        RequestKind::End(..) => "end-ack",
        _ => "partition-ack",
    };
    scope.send(caller.reply(name, answer));
    scope.annotate(&Event::Answered { request: kind, response: answer, has_decided });
}

/// One for each partition, side by side. The last to be acknowledged completes the transaction.
static MARK: Routine = Routine {
    name: "kafka-marker",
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
    let event =
        Event::MarkerSent { partition: write.partition.name.clone(), result: write.marker.result };
    scope
        .call_reconnecting(Envelope::new("marker", write.partition.leader, write), REQUEST_TIMEOUT);
    scope.annotate(&event);
}

pub static COMPLETE: Routine = Routine {
    name: "kafka-complete",
    steps: &[
        Step::new("log-complete", log_completion).catch("back-off"),
        Step::plain("answer", |scope| {
            let id: Name = scope.var();
            let done: Transaction = scope.var();
            if let Some(caller) =
                scope.node::<Coordinator>().memory.get_or_default(id).waiting.take()
            {
                scope.send(caller.reply("end-ack", Response::Ok(done.session)));
                scope.annotate(&Event::AnsweredAfterMarkers);
            }
            scope.finish();
        }),
        Step::plain("back-off", |scope| scope.sleep(SECOND))
            .then(|scope| scope.goto("log-complete")),
    ],
};

fn log_completion(scope: &mut Scope) {
    let id: Name = scope.var();
    let done: Transaction = scope.var();
    let (coordinator, ctx) = scope.split::<Coordinator>();
    coordinator.write(&id, done, LogReason::Other, ctx);
}

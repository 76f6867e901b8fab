//! The transaction coordinator's state: the `__transaction_state` log, the cache that is loaded
//! from it, and the scan for transactions that have timed out.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::{Log, Map};
use halfwheel_sim::kernel::{Caller, Ctx, Input, Job, Locals, Loss, Node, Peek};
use halfwheel_sim::time::{DAY, MINUTE, Millis};
use halfwheel_sim::view::NodeView;

use super::coordinator_routines::{COMPLETE, SERVE, WRITE_MARKER};
use super::transaction::{Transaction, Transition};
use super::wire::{Marker, ProducerId, WriteMarker};
use super::{
    CoordinatorRequest, ErrorCode, Event, LogReason, Name, Protocol, RequestKind, Session,
    TransactionState,
};

pub(super) const SCAN: &str = "abort-scan";
/// `transaction.max.timeout.ms`
const MAX_TIMEOUT: Millis = 15 * MINUTE;
/// `transactional.id.expiration.ms`
const ID_EXPIRY: Millis = 7 * DAY;
/// The first producer id. Any number would do, but this one is not mistaken for an epoch or an
/// offset.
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

/// The coordinator's durable state. It has three replicas, so no fault of one node takes any of it.
#[derive(Clone, Default, Hash)]
pub(super) struct Replicated {
    pub log: Log<(Name, Transaction)>,
    producer_ids: u32,
    epoch: u32,
}

impl Replicated {
    fn next_session(&self) -> Session {
        Session {
            producer: ProducerId::Transactional(FIRST_PRODUCER_ID + self.producer_ids),
            epoch: 0,
        }
    }

    fn new_session(&mut self) -> Session {
        let session = self.next_session();
        self.producer_ids += 1;
        session
    }
}

/// What the coordinator has in memory for one `transactional.id`.
#[derive(Clone, Default, Hash)]
pub(super) struct Cached {
    /// The last transaction state that was logged, if there is one.
    pub transaction: Option<Transaction>,
    /// Whether a change is on its way to the log.
    pub writing: bool,
    /// How many markers have yet to be acknowledged.
    pub markers_out: u32,
    /// The client, if the protocol has it wait for the markers.
    pub waiting: Option<Caller>,
    /// The key that the open transaction is about, for reporting its timeout.
    pub key: Option<EntityId>,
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
        let loaded: Vec<_> =
            self.transactions().map(|(id, known)| (id.clone(), known.clone())).collect();
        for (id, transaction) in loaded {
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

    /// Decides what a request changes, and what the response to it is.
    pub(super) fn transition(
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
                Transaction::empty(self.replicated.new_session()).into()
            }
            (None, RequestKind::Begin) => {
                Transaction::begun(self.replicated.new_session(), ctx.wall()).into()
            }
            (None, _) => return Err(ErrorCode::UnknownProducer),
        };
        cached.writing |= transition.write.is_some();
        Ok(transition)
    }

    /// Appends a change to the log, and then applies it to the cache.
    pub(super) fn append_to_log(
        &mut self,
        id: &Name,
        mut next: Transaction,
        reason: LogReason,
        ctx: &mut Ctx,
    ) {
        let state = (self.config.protocol.state_name)(next.state);
        ctx.emit(&Event::Logged { id: id.clone(), state, epoch: next.session.epoch, reason });
        next.updated = ctx.wall();
        self.replicated.log.push((id.clone(), next.clone()));
        self.cache(id, next).writing = false;
    }

    /// Sends a marker to each partition of a decided transaction. An undecided one is left alone.
    pub(super) fn send_markers(&mut self, id: &Name, transaction: &Transaction, ctx: &mut Ctx) {
        let TransactionState::Prepare(result) = transaction.state else { return };
        let marker = Marker {
            session: transaction.session,
            result,
            coordinator_epoch: self.replicated.epoch,
        };
        self.memory.get_or_default(id.clone()).markers_out = transaction.partitions.len() as u32;
        let locals = Locals::of(id.clone()).and(transaction.completed(result));
        for partition in transaction.partitions.iter().cloned() {
            let request = WriteMarker { partition, marker: marker.clone() };
            ctx.start(&WRITE_MARKER, locals.clone().and(request));
        }
        if transaction.partitions.is_empty() {
            ctx.start(&COMPLETE, locals);
        }
    }

    /// `abortTimedOutTransactions`, in the order of their ids.
    fn abort_timed_out(&self, ctx: &mut Ctx) {
        let timeout = self.config.transaction_timeout;
        let now = ctx.wall();
        let mut overdue = Map::default();
        for (id, _) in self.deadlines(timeout).take_while(|(_, deadline)| *deadline <= now) {
            overdue.insert(id, ());
        }
        for &(id, ()) in overdue.iter() {
            ctx.about(self.memory.get(id).and_then(|cached| cached.key));
            ctx.emit(&Event::TransactionTimedOut { id: id.clone(), timeout });
            let request =
                CoordinatorRequest { transactional_id: id.clone(), kind: RequestKind::Expire };
            ctx.start(&SERVE, Locals::of(request));
        }
    }
}

impl Node for Coordinator {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => self.load(ctx),
            Input::Message(envelope) => {
                if let Some(request) = envelope.get::<CoordinatorRequest>() {
                    let mut request = request.clone();
                    if let RequestKind::Begin = request.kind {
                        request.transactional_id =
                            self.replicated.next_session().transaction_name();
                    }
                    ctx.start(&SERVE, Locals::of(request).and(envelope.caller()));
                }
            }
            Input::Job(SCAN) => self.abort_timed_out(ctx),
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

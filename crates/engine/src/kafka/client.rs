//! The Java producer's state: which calls it accepts, what it asks next, and what it makes of each answer.

use super::settings::{Protocol, Verb};
use super::thrown::{Class, Thrown};
use super::wire::*;
use crate::collections::Map;
use crate::kernel::ActivationId;
use crate::time::{MINUTE, Millis};

/// `max.block.ms`
const MAX_BLOCK: Millis = MINUTE;

#[derive(Clone, Hash)]
pub enum Call {
    Init,
    Begin,
    Send(Partition, Payload),
    /// With the group's partition of `__consumer_offsets`.
    SendOffsets(Partition, OffsetCommit),
    End(Verdict),
}

impl Call {
    pub fn verb(&self) -> Verb {
        match self {
            Self::Init => Verb::Init,
            Self::Begin => Verb::Begin,
            Self::Send(..) => Verb::Send,
            Self::SendOffsets(..) => Verb::SendOffsets,
            Self::End(Verdict::Commit) => Verb::Commit,
            Self::End(Verdict::Abort) => Verb::Abort,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum State {
    New,
    Ready,
    Open,
    Abortable(Class),
    Fatal(Class),
}

#[derive(Clone, Hash)]
pub(super) struct Buffered {
    partition: Partition,
    pub payload: Payload,
    expires: Millis,
}

/// A request that is due.
#[derive(Clone, Hash)]
pub(super) enum Outgoing {
    Coordinator(Request),
    Leader(Produce),
}

#[derive(Clone, Hash)]
pub struct Client {
    pub transactional_id: Option<Name>,
    protocol: Protocol,
    pub state: State,
    pub session: Option<Session>,
    transactions_begun: u32,
    /// The partitions of this transaction. With none it is empty, and ends without a request.
    pub(super) added: Vec<Partition>,
    sequences: Map<Name, u32>,
    /// A send has failed, so the sequences can be trusted again only in a new epoch.
    needs_epoch: bool,
    pub(super) buffer: Vec<Buffered>,
    /// The calls that the sender thread has yet to carry out. There are several only after a timeout.
    queue: Vec<Call>,
    /// The call whose outcome the application has not seen.
    pub(super) awaited: Option<Verb>,
    pub(super) outcome: Option<Result<(), Thrown>>,
    pub(super) application: Option<ActivationId>,
    pub(super) sender: Option<ActivationId>,
}

impl Client {
    pub fn new(transactional_id: Option<Name>, protocol: Protocol) -> Self {
        Self {
            state: if transactional_id.is_some() { State::New } else { State::Ready },
            transactional_id,
            protocol,
            session: None,
            transactions_begun: 0,
            added: Vec::new(),
            sequences: Map::default(),
            needs_epoch: false,
            buffer: Vec::new(),
            queue: Vec::new(),
            awaited: None,
            outcome: None,
            application: None,
            sender: None,
        }
    }

    /// Closes it, and makes another with the same configuration.
    pub fn replace(&mut self) {
        *self = Self::new(self.transactional_id.take(), self.protocol);
    }

    pub fn is_ready(&self) -> bool {
        self.state == State::Ready && self.awaited.is_none()
    }

    /// Takes a call, and returns how long it may block.
    pub(super) fn accept(&mut self, call: Call, caller: ActivationId, now: Millis) -> Result<Millis, Thrown> {
        let verb = call.verb();
        match self.awaited {
            // After a timeout the outcome is unknown, and only the same call may ask for it.
            Some(unknown) if unknown != verb => return Err(Class::IllegalState.into()),
            Some(_) => {}
            None => self.enqueue(call, caller, now)?,
        }
        self.awaited = Some(verb);
        let limit = if verb == Verb::Send { DELIVERY_TIMEOUT } else { MAX_BLOCK };
        Ok(self.buffer.first().map_or(limit, |oldest| limit.min(oldest.expires - now)))
    }

    fn enqueue(&mut self, call: Call, caller: ActivationId, now: Millis) -> Result<(), Thrown> {
        let transactional = self.transactional_id.is_some();
        match (self.state, call.verb()) {
            (State::Abortable(_), Verb::Abort) => {}
            (State::Abortable(class) | State::Fatal(class), _) => return Err(class.stored()),
            _ => {}
        }
        // The record is buffered before the state is checked, so one that is refused below is kept.
        if let Call::Send(partition, payload) = call.clone() {
            self.buffer.push(Buffered { partition, payload, expires: now + DELIVERY_TIMEOUT });
        }
        match (self.state, &call) {
            (_, Call::Send(..)) if !transactional => {
                self.session.get_or_insert(Session { producer: ProducerId::Idempotent(caller, 0), epoch: 0 });
            }
            (State::New, Call::Init) | (State::Open, Call::End(Verdict::Commit)) => {}
            (State::Ready, Call::Begin) if transactional => {
                (self.state, self.outcome) = (State::Open, Some(Ok(())));
                self.transactions_begun += 1;
                return Ok(());
            }
            (State::Open, Call::Send(partition, _) | Call::SendOffsets(partition, _)) => {
                if self.protocol.leader_adds_partitions() && !self.added.contains(partition) {
                    self.added.push(partition.clone());
                }
            }
            (State::Open | State::Abortable(_), Call::End(Verdict::Abort)) => self.buffer.clear(),
            _ => return Err(Class::IllegalState.into()),
        }
        self.queue.push(call);
        Ok(())
    }

    /// Ends the application's wait.
    pub(super) fn collect(&mut self) -> Result<(), Thrown> {
        if self.outcome.is_some() || self.awaited == Some(Verb::SendOffsets) {
            self.awaited = None;
        }
        self.outcome.take().unwrap_or(Err(Class::Timeout.into()))
    }

    /// Fails what has been buffered for `delivery.timeout.ms`, and says whether there was any.
    pub(super) fn expire(&mut self, now: Millis) -> bool {
        let expired = self.buffer.first().is_some_and(|oldest| oldest.expires <= now);
        if expired {
            let outside = self.transactional_id.is_some() && self.state != State::Open;
            // The client asks for no new epoch over a record that expires under a waiting commit.
            self.needs_epoch |= !matches!(self.queue.first(), Some(Call::End(_)));
            self.fail(if self.awaited == Some(Verb::Send) { Class::Timeout } else { Class::TransactionAbortable });
            if outside {
                // Abortable cannot be entered from there, and a bad transition on the sender thread is fatal.
                self.state = State::Fatal(Class::IllegalState);
            }
        }
        expired
    }

    /// Nothing is due while a commit waits for kept records, which are never sent.
    pub(super) fn next_request(&mut self) -> Option<Outgoing> {
        let transaction = self.transactional_id.as_ref().map(|_| self.transactions_begun);
        if transaction.is_none() && self.needs_epoch {
            self.adopt(self.session?.next());
        }
        let ask = match (self.queue.first()?.clone(), self.session) {
            (Call::Init | Call::Begin, held) | (_, held @ None) => Ask::Init(held),
            (Call::End(_), _) if !self.buffer.is_empty() => return None,
            (Call::End(_), Some(session)) if self.added.is_empty() => {
                self.end_transaction(session);
                return self.next_request();
            }
            (Call::End(verdict), Some(session)) => Ask::End(session, verdict),
            (Call::Send(partition, _) | Call::SendOffsets(partition, _), Some(session))
                if transaction.is_some() && !self.added.contains(&partition) =>
            {
                Ask::Add(session, partition)
            }
            (Call::Send(partition, _), Some(session)) => {
                let waiting = self.buffer.iter().filter(|buffered| buffered.partition == partition);
                let records = waiting.map(|buffered| buffered.payload.clone()).collect();
                let sequence = Some(*self.sequences.get_or_default(partition.name.clone()));
                return Some(self.produce(partition, Batch { session, sequence, transaction, records }));
            }
            (Call::SendOffsets(partition, commit), Some(session)) => {
                let batch = Batch { session, transaction, ..Batch::bare(Payload::Offset(commit)) };
                return Some(self.produce(partition, batch));
            }
        };
        Some(Outgoing::Coordinator(Request { transactional_id: self.transactional_id.clone()?, ask }))
    }

    fn produce(&self, partition: Partition, batch: Batch) -> Outgoing {
        Outgoing::Leader(Produce { partition, transactional_id: self.transactional_id.clone(), batch })
    }

    /// Takes an answer that is not a plain "try again".
    pub(super) fn hear(&mut self, sent: Outgoing, answer: Answer) {
        let produced = matches!(&sent, Outgoing::Leader(produce) if produce.batch.sequence.is_some());
        match (sent, answer) {
            // The partition has lost its tail. With no transaction at stake, a new epoch starts the count again.
            (_, Err(Code::OutOfOrder)) if self.transactional_id.is_none() => self.needs_epoch = true,
            (_, Err(code)) => {
                self.needs_epoch |= produced;
                self.fail(Class::of(code, produced, self.protocol));
            }
            (Outgoing::Leader(Produce { partition, batch, .. }), Ok(_)) => {
                if produced {
                    self.buffer.retain(|buffered| buffered.partition != partition);
                    *self.sequences.get_or_default(partition.name) += batch.records.len() as u32;
                }
                self.complete();
            }
            (Outgoing::Coordinator(Request { ask, .. }), Ok(session)) => match ask {
                Ask::Add(_, partition) => self.added.push(partition),
                _ => self.end_transaction(session),
            },
        }
    }

    fn adopt(&mut self, session: Session) {
        if self.session.replace(session) != Some(session) {
            self.sequences.clear();
            self.needs_epoch = false;
        }
    }

    fn end_transaction(&mut self, session: Session) {
        self.adopt(session);
        self.added.clear();
        if self.needs_epoch && !self.protocol.bumps_epoch() {
            self.queue[0] = Call::Init;
        } else {
            self.state = State::Ready;
            self.complete();
        }
    }

    fn complete(&mut self) {
        self.queue.remove(0);
        if self.queue.is_empty() && self.awaited.is_some() {
            self.outcome = Some(Ok(()));
        }
    }

    fn fail(&mut self, class: Class) {
        self.queue.clear();
        self.buffer.clear();
        self.outcome = self.awaited.map(|_| Err(class.into()));
        self.state = match class {
            _ if self.transactional_id.is_none() => State::Ready,
            Class::Timeout => State::Abortable(Class::TransactionAbortable),
            _ if class.is_fatal() => State::Fatal(class),
            _ => State::Abortable(class),
        };
    }
}

//! The Java producer's state, after `TransactionManager`: which calls it accepts, which request it
//! sends next, and how it handles each response.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::choices;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::ActivationId;
use halfwheel_sim::time::{MINUTE, Millis};

use super::wire::{Acks, DELIVERY_TIMEOUT, ProducerId};
use super::{
    Batch, CoordinatorRequest, ErrorCode, ExceptionClass, Name, OffsetCommit, Partition, Payload,
    Produce, Protocol, RequestKind, Response, Session, Thrown, TransactionResult,
};

/// `max.block.ms`
const MAX_BLOCK: Millis = MINUTE;

choices! {
    /// A method of the producer.
    pub enum ProducerMethod {
        Init = "init",
        Begin = "begin",
        Send = "send",
        SendOffsets = "send-offsets",
        Commit = "commit",
        Abort = "abort",
    }
}

#[derive(Clone, Hash)]
pub enum Call {
    Init,
    Begin,
    Send(Partition, Payload),
    /// `sendOffsetsToTransaction`, with the group's partition of `__consumer_offsets`.
    SendOffsets(Partition, OffsetCommit),
    End(TransactionResult),
}

impl Call {
    pub fn method(&self) -> ProducerMethod {
        match self {
            Self::Init => ProducerMethod::Init,
            Self::Begin => ProducerMethod::Begin,
            Self::Send(..) => ProducerMethod::Send,
            Self::SendOffsets(..) => ProducerMethod::SendOffsets,
            Self::End(TransactionResult::Commit) => ProducerMethod::Commit,
            Self::End(TransactionResult::Abort) => ProducerMethod::Abort,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ClientState {
    New,
    Ready,
    Open,
    Abortable(ExceptionClass),
    Fatal(ExceptionClass),
}

#[derive(Clone, Hash)]
pub(super) struct BufferedRecord {
    partition: Partition,
    pub payload: Payload,
    expires: Millis,
}

/// A request that is due.
#[derive(Clone, Hash)]
pub enum Outgoing {
    Coordinator(CoordinatorRequest),
    Leader(Produce),
}

#[derive(Clone, Hash)]
pub struct Client {
    pub transactional_id: Option<Name>,
    pub(super) protocol: &'static Protocol,
    pub(super) coordinator: NodeId,
    pub(super) state: ClientState,
    pub session: Option<Session>,
    transactions_begun: u32,
    /// The partitions of this transaction. With none it is empty, and ends without a request.
    pub(super) added: Vec<Partition>,
    sequences: Map<Name, u32>,
    /// A send has failed, so the sequences can be trusted again only in a new epoch.
    needs_epoch_bump: bool,
    pub(super) buffer: Vec<BufferedRecord>,
    /// The calls that the sender thread has yet to carry out. There are several only after a
    /// timeout.
    pending_calls: Vec<Call>,
    /// The call whose outcome the application has not seen.
    pub(super) awaited: Option<ProducerMethod>,
    pub(super) outcome: Option<Result<(), Thrown>>,
    /// The routine that is blocked in a call.
    pub(super) application: Option<ActivationId>,
    /// The routine that stands for the sender thread, while that has work.
    pub(super) sender: Option<ActivationId>,
}

impl Client {
    pub fn new(
        transactional_id: Option<Name>,
        protocol: &'static Protocol,
        coordinator: NodeId,
    ) -> Self {
        let transactional_id = transactional_id.filter(|_| !protocol.begins_by_request);
        Self {
            state: if transactional_id.is_some() { ClientState::New } else { ClientState::Ready },
            transactional_id,
            protocol,
            coordinator,
            session: None,
            transactions_begun: 0,
            added: Vec::new(),
            sequences: Map::default(),
            needs_epoch_bump: false,
            buffer: Vec::new(),
            pending_calls: Vec::new(),
            awaited: None,
            outcome: None,
            application: None,
            sender: None,
        }
    }

    /// Closes the producer, and makes another with the same configuration.
    pub fn replace(&mut self) {
        *self = Self::new(self.transactional_id.take(), self.protocol, self.coordinator);
    }

    pub fn is_ready(&self) -> bool {
        self.state == ClientState::Ready && self.awaited.is_none()
    }

    pub(super) fn ends_without_request(&self) -> bool {
        self.added.is_empty() && !self.protocol.begins_by_request
    }

    /// Takes a call, and returns how long it may block.
    pub(super) fn accept(
        &mut self,
        call: Call,
        caller: ActivationId,
        now: Millis,
    ) -> Result<Millis, Thrown> {
        let method = call.method();
        match self.awaited {
            // After a timeout the outcome is unknown, and only the same call may be made again.
            Some(unknown) if unknown != method => return Err(ExceptionClass::ILLEGAL_STATE.into()),
            Some(_) => {}
            None => self.enqueue(call, caller, now)?,
        }
        self.awaited = Some(method);
        let limit = if method == ProducerMethod::Send { DELIVERY_TIMEOUT } else { MAX_BLOCK };
        Ok(self.buffer.first().map_or(limit, |oldest| limit.min(oldest.expires - now)))
    }

    fn enqueue(&mut self, call: Call, caller: ActivationId, now: Millis) -> Result<(), Thrown> {
        let is_transactional = self.transactional_id.is_some();
        match (self.state, call.method()) {
            (_, ProducerMethod::Init) if self.protocol.begins_by_request => {
                self.outcome = Some(Ok(()));
                return Ok(());
            }
            // Each transaction is an object of its own, so one that is still open is simply left.
            (_, ProducerMethod::Begin) if self.protocol.begins_by_request => {
                self.leave_transaction();
                self.pending_calls = vec![call];
                return Ok(());
            }
            (ClientState::Abortable(_), ProducerMethod::Abort) => {}
            (ClientState::Abortable(class) | ClientState::Fatal(class), _) => {
                return Err(class.stored());
            }
            _ => {}
        }
        // The record is buffered before the state is checked, so one that is refused below is kept.
        if let Call::Send(partition, payload) = call.clone() {
            self.buffer.push(BufferedRecord {
                partition,
                payload,
                expires: now + DELIVERY_TIMEOUT,
            });
        }
        match (self.state, &call) {
            (_, Call::Send(..)) if !is_transactional => {
                self.session.get_or_insert(Session {
                    producer: ProducerId::Idempotent(caller, 0),
                    epoch: 0,
                });
            }
            (ClientState::New, Call::Init)
            | (ClientState::Open, Call::End(TransactionResult::Commit)) => {}
            (ClientState::Ready, Call::Begin) if is_transactional => {
                self.state = ClientState::Open;
                self.outcome = Some(Ok(()));
                self.transactions_begun += 1;
                return Ok(());
            }
            (ClientState::Open, Call::Send(partition, _) | Call::SendOffsets(partition, _)) => {
                if self.protocol.leader_adds_partitions && !self.added.contains(partition) {
                    self.added.push(partition.clone());
                }
            }
            (
                ClientState::Open | ClientState::Abortable(_),
                Call::End(TransactionResult::Abort),
            ) => self.buffer.clear(),
            _ => return Err(ExceptionClass::ILLEGAL_STATE.into()),
        }
        self.pending_calls.push(call);
        Ok(())
    }

    /// Ends the application's wait, with the call's outcome or else a timeout.
    pub(super) fn take_outcome(&mut self) -> Result<(), Thrown> {
        if self.outcome.is_some() || self.awaited == Some(ProducerMethod::SendOffsets) {
            self.awaited = None;
        }
        self.outcome.take().unwrap_or(Err(ExceptionClass::TIMEOUT.into()))
    }

    /// Fails the records that have been buffered for `delivery.timeout.ms`, and returns whether
    /// there were any.
    pub(super) fn expire(&mut self, now: Millis) -> bool {
        let expired = self.buffer.first().is_some_and(|oldest| oldest.expires <= now);
        if expired {
            let is_outside_transaction =
                self.transactional_id.is_some() && self.state != ClientState::Open;
            // The client asks for no new epoch over a record that expires under a waiting commit.
            self.needs_epoch_bump |= !matches!(self.pending_calls.first(), Some(Call::End(_)));
            self.fail(if self.awaited == Some(ProducerMethod::Send) {
                ExceptionClass::TIMEOUT
            } else {
                ExceptionClass::TRANSACTION_ABORTABLE
            });
            if is_outside_transaction {
                // The abortable state cannot be entered from outside a transaction, and a bad
                // transition on the sender thread is fatal.
                self.state = ClientState::Fatal(ExceptionClass::ILLEGAL_STATE);
            }
        }
        expired
    }

    /// The request to send next. There is none while a commit waits for kept records, which are
    /// never sent.
    pub(super) fn next_request(&mut self) -> Option<Outgoing> {
        let transaction = self.transactional_id.as_ref().map(|_| self.transactions_begun);
        if transaction.is_none() && self.needs_epoch_bump && self.session.is_some() {
            self.set_session(self.session?.next());
        }
        let kind = match (self.pending_calls.first()?.clone(), self.session) {
            (Call::Begin, _) => {
                let request = CoordinatorRequest {
                    transactional_id: Name::default(),
                    kind: RequestKind::Begin,
                };
                return Some(Outgoing::Coordinator(request));
            }
            (Call::Init, held) | (_, held @ None) => RequestKind::Init(held),
            (Call::End(_), _) if !self.buffer.is_empty() => return None,
            (Call::End(_), Some(session)) if self.ends_without_request() => {
                self.end_transaction(session);
                return self.next_request();
            }
            (Call::End(result), Some(session)) => RequestKind::End(session, result),
            (Call::Send(partition, _) | Call::SendOffsets(partition, _), Some(session))
                if transaction.is_some() && !self.added.contains(&partition) =>
            {
                RequestKind::Add(session, partition)
            }
            (Call::Send(partition, _), Some(session)) => {
                let waiting = self.buffer.iter().filter(|buffered| buffered.partition == partition);
                let records = waiting.map(|buffered| buffered.payload.clone()).collect();
                let sequence = Some(*self.sequences.get_or_default(partition.name.clone()));
                return Some(
                    self.produce(partition, Batch { session, sequence, transaction, records }),
                );
            }
            (Call::SendOffsets(partition, commit), Some(session)) => {
                let batch = Batch { session, transaction, ..Batch::bare(Payload::Offset(commit)) };
                return Some(self.produce(partition, batch));
            }
        };
        Some(Outgoing::Coordinator(CoordinatorRequest {
            transactional_id: self.transactional_id.clone()?,
            kind,
        }))
    }

    fn produce(&self, partition: Partition, batch: Batch) -> Outgoing {
        Outgoing::Leader(Produce {
            partition,
            transactional_id: self.transactional_id.clone(),
            batch,
            acks: Acks::All,
        })
    }

    /// Handles a response that is not a retriable error.
    pub(super) fn handle_response(&mut self, sent: Outgoing, response: Response) {
        let has_records =
            matches!(&sent, Outgoing::Leader(produce) if produce.batch.sequence.is_some());
        match (sent, response) {
            // The partition has lost its tail. With no transaction at stake, a new epoch starts the
            // count again.
            (_, Err(ErrorCode::OutOfOrder)) if self.transactional_id.is_none() => {
                self.needs_epoch_bump = true
            }
            (_, Err(code)) => {
                self.needs_epoch_bump |= has_records;
                self.fail((self.protocol.exception_for)(code, has_records));
            }
            (Outgoing::Leader(Produce { partition, batch, .. }), Ok(_)) => {
                if has_records {
                    self.buffer.retain(|buffered| buffered.partition != partition);
                    *self.sequences.get_or_default(partition.name) += batch.records.len() as u32;
                }
                self.complete();
            }
            (Outgoing::Coordinator(CoordinatorRequest { kind, .. }), Ok(session)) => match kind {
                RequestKind::Add(_, partition) => self.added.push(partition),
                RequestKind::Begin => {
                    self.transactional_id = Some(session.transaction_name());
                    self.session = Some(session);
                    self.state = ClientState::Open;
                    self.complete();
                }
                _ if self.protocol.begins_by_request => {
                    self.leave_transaction();
                    self.complete();
                }
                _ => self.end_transaction(session),
            },
        }
    }

    /// Goes back to sending outside any transaction, where each transaction has an id of its own.
    fn leave_transaction(&mut self) {
        self.transactional_id = None;
        self.session = None;
        self.state = ClientState::Ready;
        self.needs_epoch_bump = false;
        self.added.clear();
        self.buffer.clear();
        self.sequences.clear();
    }

    fn set_session(&mut self, session: Session) {
        let previous = self.session.replace(session);
        if previous != Some(session) {
            self.sequences.clear();
            self.needs_epoch_bump = false;
        }
    }

    fn end_transaction(&mut self, session: Session) {
        self.set_session(session);
        self.added.clear();
        if self.needs_epoch_bump && !self.protocol.bumps_epoch {
            self.pending_calls[0] = Call::Init;
        } else {
            self.state = ClientState::Ready;
            self.complete();
        }
    }

    fn complete(&mut self) {
        self.pending_calls.remove(0);
        if self.pending_calls.is_empty() && self.awaited.is_some() {
            self.outcome = Some(Ok(()));
        }
    }

    fn fail(&mut self, class: ExceptionClass) {
        self.pending_calls.clear();
        self.buffer.clear();
        self.outcome = self.awaited.map(|_| Err(class.into()));
        self.state = match class {
            _ if self.transactional_id.is_none() => ClientState::Ready,
            ExceptionClass::TIMEOUT => {
                ClientState::Abortable(ExceptionClass::TRANSACTION_ABORTABLE)
            }
            _ if class.is_fatal => ClientState::Fatal(class),
            _ => ClientState::Abortable(class),
        };
    }
}

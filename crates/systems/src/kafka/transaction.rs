//! The coordinator's state machine: what each request does to one `transactional.id` in each state.

use super::{ErrorCode, Partition, Protocol, RequestKind, Response, Session, TransactionResult};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TransactionState {
    Empty,
    Ongoing,
    Prepare(TransactionResult),
    Complete(TransactionResult),
}

impl TransactionState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Empty => "Empty",
            Self::Ongoing => "Ongoing",
            Self::Prepare(TransactionResult::Commit) => "PrepareCommit",
            Self::Prepare(TransactionResult::Abort) => "PrepareAbort",
            Self::Complete(TransactionResult::Commit) => "CompleteCommit",
            Self::Complete(TransactionResult::Abort) => "CompleteAbort",
        }
    }
}

/// The value of a record in `__transaction_state`. Times are by the coordinator's wall clock.
#[derive(Clone, Hash)]
pub(super) struct Transaction {
    pub session: Session,
    /// The session that asked for this one, so that its retry is not taken for a zombie's request.
    bumped_from: Option<Session>,
    pub state: TransactionState,
    pub partitions: Vec<Partition>,
    pub started: i64,
    pub updated: i64,
}

/// What the coordinator does about a request: it writes first, and answers once that is safe.
#[derive(Clone, Hash)]
pub(super) struct Transition {
    pub write: Option<Transaction>,
    pub response: Response,
}

impl From<Response> for Transition {
    fn from(response: Response) -> Self {
        Self { write: None, response }
    }
}

impl From<Transaction> for Transition {
    fn from(next: Transaction) -> Self {
        Self { response: Ok(next.session), write: Some(next) }
    }
}

impl Transaction {
    pub fn empty(session: Session) -> Self {
        Self {
            session,
            bumped_from: None,
            state: TransactionState::Empty,
            partitions: Vec::new(),
            started: 0,
            updated: 0,
        }
    }

    pub fn begun(session: Session, now: i64) -> Self {
        Self { state: TransactionState::Ongoing, started: now, ..Self::empty(session) }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.state, TransactionState::Empty | TransactionState::Complete(_))
    }

    pub fn completed(&self, result: TransactionResult) -> Self {
        Self { state: TransactionState::Complete(result), ..Self::empty(self.session) }
    }

    /// Decides what a request does to this transaction. `writing` means that another change to it
    /// is not yet safely logged.
    pub fn transition(
        &self,
        kind: &RequestKind,
        writing: bool,
        protocol: &'static Protocol,
        now: i64,
    ) -> Result<Transition, ErrorCode> {
        let available = if writing || matches!(self.state, TransactionState::Prepare(_)) {
            Err(ErrorCode::Busy)
        } else {
            Ok(())
        };
        match *kind {
            RequestKind::Init(held) => available.and_then(|()| self.init(held)),
            RequestKind::Expire if protocol.begins_by_request => {
                available.map(|()| self.prepare(TransactionResult::Abort, self.session).into())
            }
            RequestKind::Begin => Err(ErrorCode::InvalidState),
            RequestKind::Add(..)
                if protocol.begins_by_request && self.state != TransactionState::Ongoing =>
            {
                Err(ErrorCode::InvalidState)
            }
            RequestKind::Expire => available
                .map(|()| self.prepare(TransactionResult::Abort, self.session.next()).into()),
            RequestKind::Add(session, ref partition) => {
                available.and(self.check_session(session)).map(|()| self.add(partition, now))
            }
            RequestKind::Verify(session, ref partition) => {
                self.check_session(session).and(available)?;
                if self.partitions.contains(partition) {
                    Ok(Ok(session).into())
                } else {
                    Err(ErrorCode::Abortable)
                }
            }
            RequestKind::End(session, result) if protocol.bumps_epoch => {
                available.and_then(|()| self.end_v2(session, result))
            }
            RequestKind::End(session, result) => {
                self.check_session(session).and(available).and_then(|()| self.end_classic(result))
            }
        }
    }

    fn check_session(&self, session: Session) -> Result<(), ErrorCode> {
        if session.producer != self.session.producer {
            return Err(ErrorCode::UnknownProducer);
        }
        if session == self.session { Ok(()) } else { Err(ErrorCode::Fenced) }
    }

    fn prepare(&self, result: TransactionResult, session: Session) -> Self {
        Self {
            state: TransactionState::Prepare(result),
            session,
            bumped_from: None,
            ..self.clone()
        }
    }

    /// InitProducerId. `held` is the session that the client already has, if any.
    fn init(&self, held: Option<Session>) -> Result<Transition, ErrorCode> {
        if held.is_some() && held == self.bumped_from {
            return Ok(Ok(self.session).into());
        }
        if held.is_some_and(|held| held != self.session) {
            return Err(ErrorCode::Fenced);
        }
        Ok(match self.state {
            // The client's retry raises the epoch again, so the abort's epoch belongs to no
            // producer.
            TransactionState::Ongoing => Transition {
                write: Some(self.prepare(TransactionResult::Abort, self.session.next())),
                response: Err(ErrorCode::Busy),
            },
            _ => Self { bumped_from: held, ..Self::empty(self.session.next()) }.into(),
        })
    }

    /// AddPartitionsToTxn.
    fn add(&self, partition: &Partition, now: i64) -> Transition {
        if self.partitions.contains(partition) {
            return Ok(self.session).into();
        }
        let mut next = self.clone();
        if self.state != TransactionState::Ongoing {
            next.state = TransactionState::Ongoing;
            next.started = now;
        }
        next.partitions.push(partition.clone());
        next.into()
    }

    /// EndTxn, where the epoch stays the same.
    fn end_classic(&self, result: TransactionResult) -> Result<Transition, ErrorCode> {
        match self.state {
            TransactionState::Ongoing => Ok(self.prepare(result, self.session).into()),
            _ => self.end_again(result),
        }
    }

    /// EndTxn, where each transaction ends with a new epoch.
    fn end_v2(&self, session: Session, result: TransactionResult) -> Result<Transition, ErrorCode> {
        if matches!(self.state, TransactionState::Complete(_)) && session.next() == self.session {
            return self.end_again(result);
        }
        self.check_session(session)?;
        if result == TransactionResult::Commit && self.state != TransactionState::Ongoing {
            return Err(ErrorCode::InvalidState);
        }
        Ok(self.prepare(result, session.next()).into())
    }

    /// Takes an EndTxn as the retry of one that has been carried out.
    fn end_again(&self, result: TransactionResult) -> Result<Transition, ErrorCode> {
        if self.state == TransactionState::Complete(result) {
            Ok(Ok(self.session).into())
        } else {
            Err(ErrorCode::InvalidState)
        }
    }
}

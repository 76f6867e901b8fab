//! The coordinator's state machine: what each request does to one `transactional.id` in each state.

use super::settings::Protocol;
use super::wire::{Answer, Ask, Code, Partition, Session, Verdict};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Phase {
    Empty,
    Ongoing,
    Prepare(Verdict),
    Complete(Verdict),
}

impl Phase {
    pub fn name(self, protocol: Protocol) -> &'static str {
        let (kafka, pulsar) = match self {
            Self::Empty => ("Empty", "-"),
            Self::Ongoing => ("Ongoing", "OPEN"),
            Self::Prepare(Verdict::Commit) => ("PrepareCommit", "COMMITTING"),
            Self::Prepare(Verdict::Abort) => ("PrepareAbort", "ABORTING"),
            Self::Complete(Verdict::Commit) => ("CompleteCommit", "COMMITTED"),
            Self::Complete(Verdict::Abort) => ("CompleteAbort", "ABORTED"),
        };
        if protocol == Protocol::Pulsar { pulsar } else { kafka }
    }
}

/// The value of a record in `__transaction_state`. Times are by the coordinator's wall clock.
#[derive(Clone, Hash)]
pub struct Transaction {
    pub session: Session,
    /// The session that asked for this one, so that its retry is not taken for a zombie's request.
    bumped_from: Option<Session>,
    pub phase: Phase,
    pub partitions: Vec<Partition>,
    pub started: i64,
    pub updated: i64,
}

/// What the coordinator does about a request: it writes first, and answers once that is safe.
#[derive(Clone, Hash)]
pub struct Ruling {
    pub write: Option<Transaction>,
    pub answer: Answer,
}

impl From<Answer> for Ruling {
    fn from(answer: Answer) -> Self {
        Self { write: None, answer }
    }
}

impl From<Transaction> for Ruling {
    fn from(next: Transaction) -> Self {
        Self { answer: Ok(next.session), write: Some(next) }
    }
}

impl Transaction {
    pub fn empty(session: Session) -> Self {
        Self { session, bumped_from: None, phase: Phase::Empty, partitions: Vec::new(), started: 0, updated: 0 }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.phase, Phase::Empty | Phase::Complete(_))
    }

    pub fn completed(&self, verdict: Verdict) -> Self {
        Self { phase: Phase::Complete(verdict), ..Self::empty(self.session) }
    }

    /// `writing` says that another change to it is not yet safely logged.
    pub fn rule(&self, ask: &Ask, writing: bool, protocol: Protocol, now: i64) -> Result<Ruling, Code> {
        let free = if writing || matches!(self.phase, Phase::Prepare(_)) { Err(Code::Busy) } else { Ok(()) };
        match *ask {
            Ask::Init(held) => free.and_then(|()| self.init(held)),
            Ask::Expire => free.map(|()| self.prepare(Verdict::Abort, self.session.next()).into()),
            Ask::Add(session, ref partition) => free.and(self.admit(session)).map(|()| self.add(partition, now)),
            Ask::Verify(session, ref partition) => {
                self.admit(session).and(free)?;
                if self.partitions.contains(partition) { Ok(Ok(session).into()) } else { Err(Code::Abortable) }
            }
            Ask::End(session, verdict) if protocol.bumps_epoch() => free.and_then(|()| self.end_v2(session, verdict)),
            Ask::End(session, verdict) => self.admit(session).and(free).and_then(|()| self.end_classic(verdict)),
        }
    }

    fn admit(&self, session: Session) -> Result<(), Code> {
        if session.producer != self.session.producer {
            return Err(Code::UnknownProducer);
        }
        if session == self.session { Ok(()) } else { Err(Code::Fenced) }
    }

    fn prepare(&self, verdict: Verdict, session: Session) -> Self {
        Self { phase: Phase::Prepare(verdict), session, bumped_from: None, ..self.clone() }
    }

    fn init(&self, held: Option<Session>) -> Result<Ruling, Code> {
        if held.is_some() && held == self.bumped_from {
            return Ok(Ok(self.session).into());
        }
        if held.is_some_and(|held| held != self.session) {
            return Err(Code::Fenced);
        }
        Ok(match self.phase {
            // The client's retry raises the epoch again, so this one belongs to nobody.
            Phase::Ongoing => {
                Ruling { write: Some(self.prepare(Verdict::Abort, self.session.next())), answer: Err(Code::Busy) }
            }
            _ => Self { bumped_from: held, ..Self::empty(self.session.next()) }.into(),
        })
    }

    fn add(&self, partition: &Partition, now: i64) -> Ruling {
        if self.partitions.contains(partition) {
            return Ok(self.session).into();
        }
        let mut next = self.clone();
        if self.phase != Phase::Ongoing {
            (next.phase, next.started) = (Phase::Ongoing, now);
        }
        next.partitions.push(partition.clone());
        next.into()
    }

    fn end_classic(&self, verdict: Verdict) -> Result<Ruling, Code> {
        match self.phase {
            Phase::Ongoing => Ok(self.prepare(verdict, self.session).into()),
            _ => self.repeat(verdict),
        }
    }

    fn end_v2(&self, session: Session, verdict: Verdict) -> Result<Ruling, Code> {
        if matches!(self.phase, Phase::Complete(_)) && session.next() == self.session {
            return self.repeat(verdict);
        }
        self.admit(session)?;
        if verdict == Verdict::Commit && self.phase != Phase::Ongoing {
            return Err(Code::InvalidState);
        }
        Ok(self.prepare(verdict, session.next()).into())
    }

    /// Takes an EndTxn as the retry of one that has been carried out.
    fn repeat(&self, verdict: Verdict) -> Result<Ruling, Code> {
        if self.phase == Phase::Complete(verdict) { Ok(Ok(self.session).into()) } else { Err(Code::InvalidState) }
    }
}

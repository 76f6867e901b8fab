//! A message on the simulated network, with its addresses and the way that it travels.

use std::any::Any;
use std::sync::Arc;

use super::routine::WaitId;
use super::{ActivationId, Data, Exception, State};
use crate::cast::{EntityId, NodeId};
use crate::time::Millis;

/// The entities that a message concerns. A fault that names one of them matches the whole batch.
#[derive(Clone, Debug, Default, Hash)]
pub enum Entities {
    #[default]
    None,
    One(EntityId),
    Batch(Arc<[EntityId]>),
}

impl Entities {
    pub fn as_slice(&self) -> &[EntityId] {
        match self {
            Self::None => &[],
            Self::One(entity) => std::slice::from_ref(entity),
            Self::Batch(entities) => entities,
        }
    }

    pub fn first(&self) -> Option<EntityId> {
        self.as_slice().first().copied()
    }
}

impl From<Option<EntityId>> for Entities {
    fn from(entity: Option<EntityId>) -> Self {
        entity.map_or(Self::None, Self::One)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Transport {
    Network,
    Housekeeping,
    Connection,
    Feed,
}

#[derive(Clone, Hash)]
pub struct Envelope {
    pub name: &'static str,
    pub from: NodeId,
    pub to: NodeId,
    pub entities: Entities,
    pub body: Data,
    pub(super) transport: Transport,
    pub(super) read_only: bool,
    pub(super) noticed_after: Option<Millis>,
    /// How many times the client connects before it gives up on a receiver that refuses it. With 0
    /// it does not tell a refusal from silence.
    pub(super) connection_attempts: u8,
    /// What the waiting call throws, if this is a reply that reports a failure.
    pub(super) throws: Option<Exception>,
    /// Whether a `duplicate` fault made this message.
    pub(super) is_repeat: bool,
    /// The call that waits for a reply to this message.
    pub(super) asks: Option<WaitId>,
    /// The call that this message replies to.
    pub(super) answers: Option<WaitId>,
}

impl Envelope {
    /// A message that faults can drop, delay and duplicate, by a name that the application
    /// declares. By default it is about the current entity.
    pub fn new(name: &'static str, to: NodeId, body: impl State) -> Self {
        Self::carrying(name, to, Data::new(body))
    }

    fn carrying(name: &'static str, to: NodeId, body: Data) -> Self {
        let entities = Entities::None;
        let transport = Transport::Network;
        Self {
            name,
            from: to,
            to,
            entities,
            body,
            transport,
            read_only: false,
            noticed_after: None,
            connection_attempts: 0,
            throws: None,
            is_repeat: false,
            asks: None,
            answers: None,
        }
    }

    pub fn about(self, entity: EntityId) -> Self {
        Self { entities: Entities::One(entity), ..self }
    }

    pub fn about_all(self, entities: &[EntityId]) -> Self {
        Self { entities: Entities::Batch(entities.into()), ..self }
    }

    /// Marks the message as housekeeping. No fault can name it, but a partition or a crashed
    /// receiver still loses it. Heartbeats that would change nothing are not simulated, so they
    /// could not be counted.
    pub fn housekeeping(self) -> Self {
        Self { transport: Transport::Housekeeping, ..self }
    }

    /// Marks the message as a call to a database or the like. No fault can name it, and where it
    /// would be lost the call fails.
    pub fn over_connection(self) -> Self {
        Self { transport: Transport::Connection, ..self }
    }

    /// Marks the message as going to or from the outside world: it takes no time and no partition
    /// stops it.
    pub fn by_feed(self) -> Self {
        Self { transport: Transport::Feed, ..self }
    }

    /// Marks the message as changing nothing in its receiver, so it need not wake the pollers of
    /// that store.
    pub fn read_only(self) -> Self {
        Self { read_only: true, ..self }
    }

    /// If the message is lost, the sender gets [`super::Input::Lost`] this long after sending. This
    /// stands for a timeout of the transport, such as a long poll's.
    pub fn noticed_if_lost(self, after: Millis) -> Self {
        Self { noticed_after: Some(after), ..self }
    }

    /// Makes the call throw [`Exception::REFUSED`] if the receiver's process is dead, after a round
    /// trip for each of the client's attempts.
    pub fn refusable(self, connection_attempts: u8) -> Self {
        Self { connection_attempts, ..self }
    }

    /// Whether the sender's side made this message by repeating its call. It stands for what a
    /// framework does before each call, so a receiver must not use it to drop duplicates.
    pub fn is_repeat(&self) -> bool {
        self.is_repeat
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.body.get()
    }

    pub fn entity(&self) -> Option<EntityId> {
        self.entities.first()
    }

    /// What is needed to reply, now or later.
    pub fn caller(&self) -> Caller {
        Caller {
            node: self.from,
            entity: self.entity(),
            transport: self.transport,
            call: self.asks,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Caller {
    pub node: NodeId,
    pub entity: Option<EntityId>,
    transport: Transport,
    call: Option<WaitId>,
}

impl Caller {
    /// Makes a reply, which travels the way that the request came.
    pub fn reply(&self, name: &'static str, body: impl State) -> Envelope {
        let envelope = Envelope::new(name, self.node, body);
        Envelope {
            entities: self.entity.into(),
            transport: self.transport,
            read_only: true,
            answers: self.call,
            ..envelope
        }
    }

    /// Makes a reply at which the call throws.
    pub fn fail(&self, name: &'static str, exception: Exception) -> Envelope {
        Envelope { throws: Some(exception), ..self.reply(name, ()) }
    }

    /// The routine that is waiting. A database takes it as the identity of the connection.
    pub fn activation(&self) -> Option<ActivationId> {
        self.call.map(|call| call.activation)
    }
}

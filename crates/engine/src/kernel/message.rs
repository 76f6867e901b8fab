//! What nodes send each other.

use std::any::Any;
use std::sync::Arc;

use super::routine::Call;
use super::{ActivationId, Data, State};
use crate::cast::{NodeId, OrderId};
use crate::time::Millis;

/// The orders that a message concerns. A fault that names one of them matches the whole batch.
#[derive(Clone, Debug, Default, Hash)]
pub enum Orders {
    #[default]
    None,
    One(OrderId),
    Batch(Arc<[OrderId]>),
}

impl Orders {
    pub fn as_slice(&self) -> &[OrderId] {
        match self {
            Self::None => &[],
            Self::One(order) => std::slice::from_ref(order),
            Self::Batch(orders) => orders,
        }
    }

    pub fn first(&self) -> Option<OrderId> {
        self.as_slice().first().copied()
    }
}

impl From<Option<OrderId>> for Orders {
    fn from(order: Option<OrderId>) -> Self {
        order.map_or(Self::None, Self::One)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Link {
    Network,
    Housekeeping,
    Connection,
    Feed,
}

#[derive(Clone, Hash)]
pub struct Message {
    pub name: &'static str,
    pub from: NodeId,
    pub to: NodeId,
    pub orders: Orders,
    pub body: Data,
    pub(super) link: Link,
    pub(super) read_only: bool,
    pub(super) noticed_after: Option<Millis>,
    /// The call that waits for a reply to this.
    pub(super) asks: Option<Call>,
    /// The call that this replies to.
    pub(super) answers: Option<Call>,
}

impl Message {
    /// A message that faults can drop, delay and duplicate; its name must be in a part's `messages`.
    /// Unless told otherwise, it is about the order in hand.
    pub fn new(name: &'static str, to: NodeId, body: impl State) -> Self {
        Self::carrying(name, to, Data::new(body))
    }

    fn carrying(name: &'static str, to: NodeId, body: Data) -> Self {
        let (orders, link) = (Orders::None, Link::Network);
        Self {
            name,
            from: to,
            to,
            orders,
            body,
            link,
            read_only: false,
            noticed_after: None,
            asks: None,
            answers: None,
        }
    }

    pub fn about(self, order: OrderId) -> Self {
        Self { orders: Orders::One(order), ..self }
    }

    pub fn about_all(self, orders: &[OrderId]) -> Self {
        Self { orders: Orders::Batch(orders.into()), ..self }
    }

    /// No fault can name it, but a partition or a dead receiver still loses it. Heartbeats that would
    /// change nothing are not simulated, so they could not be counted.
    pub fn housekeeping(self) -> Self {
        Self { link: Link::Housekeeping, ..self }
    }

    /// A call to a database or the like. No fault can name it, and where it would be lost the call fails.
    pub fn over_connection(self) -> Self {
        Self { link: Link::Connection, ..self }
    }

    /// To or from the outside world: it takes no time and no partition stops it.
    pub fn by_feed(self) -> Self {
        Self { link: Link::Feed, ..self }
    }

    /// It changes nothing in its receiver, so it need not wake the pollers of that store.
    pub fn read_only(self) -> Self {
        Self { read_only: true, ..self }
    }

    /// If it is lost, the sender gets [`super::Input::Lost`] this long after sending. This stands for a
    /// timeout of the transport, such as a long poll's.
    pub fn noticed_if_lost(self, after: Millis) -> Self {
        Self { noticed_after: Some(after), ..self }
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.body.get()
    }

    pub fn order(&self) -> Option<OrderId> {
        self.orders.first()
    }

    /// What is needed to reply, now or later.
    pub fn caller(&self) -> Caller {
        Caller { node: self.from, order: self.order(), link: self.link, call: self.asks }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Caller {
    pub node: NodeId,
    pub order: Option<OrderId>,
    link: Link,
    call: Option<Call>,
}

impl Caller {
    /// The reply travels the way that the request came.
    pub fn reply(&self, name: &'static str, body: impl State) -> Message {
        let message = Message::new(name, self.node, body);
        Message { orders: self.order.into(), link: self.link, read_only: true, answers: self.call, ..message }
    }

    /// The routine that is waiting. A database takes it as the identity of the connection.
    pub fn activation(&self) -> Option<ActivationId> {
        self.call.map(|call| call.activation)
    }
}

//! A `native` method of the beans, as the shop answers it.

use halfwheel_java::{Reply, Value};
use halfwheel_sim::cast::{EntityId, Roster};
use halfwheel_sim::kernel::Exception;
use halfwheel_sim::scenario::Scenario;
use halfwheel_spring::MistakeKind;

use super::{Call, Observer};

/// How a call begins.
pub enum Start {
    Reply(Reply),
    /// It leaves the process. In a reader's code it is a fault point, which also goes by these
    /// released names.
    Call(&'static [&'static str]),
    /// It takes time, and no fault can name it.
    Wait,
    Refuse(MistakeKind),
}

/// What a method may look at and still give the same answer to a thread and to an [`Observer`].
pub struct Context<'a> {
    pub scenario: &'a Scenario,
    pub roster: &'a Roster,
    pub order: Option<EntityId>,
}

impl Context<'_> {
    pub fn find(&self, id: &Value) -> Option<EntityId> {
        let id = id.as_str()?;
        self.order
            .filter(|order| self.roster.has_label(*order, id))
            .or_else(|| self.roster.find(id))
    }
}

pub struct Native {
    /// As `Class.method`.
    pub name: &'static str,
    pub(super) pure: Option<fn(&Context, &[Value]) -> Value>,
    pub(super) start: fn(&mut Call) -> Start,
    pub(super) act: fn(&mut Call),
    /// Reads the outcome. As in any step, it may throw but not send.
    pub(super) then: fn(&mut Call) -> Reply,
    /// Gives the class of the Java exception for a step that has thrown.
    pub(super) failed: fn(&mut Call, Exception) -> &'static str,
    /// Answers from committed data. `None` means that the call would change something.
    pub(super) observe: fn(&mut Observer, &[Value]) -> Option<Reply>,
}

impl Native {
    pub const fn new(name: &'static str, start: fn(&mut Call) -> Start) -> Self {
        Self {
            name,
            pure: None,
            start,
            act: |_| {},
            then: |_| nothing(),
            failed: |_, _| "RuntimeException",
            observe: |_, _| None,
        }
    }

    pub const fn pure(name: &'static str, answer: fn(&Context, &[Value]) -> Value) -> Self {
        Self { pure: Some(answer), ..Self::new(name, |_| Start::Wait) }
    }

    pub const fn act(self, act: fn(&mut Call)) -> Self {
        Self { act, ..self }
    }

    pub const fn then(self, then: fn(&mut Call) -> Reply) -> Self {
        Self { then, ..self }
    }

    pub const fn failed(self, failed: fn(&mut Call, Exception) -> &'static str) -> Self {
        Self { failed, ..self }
    }

    pub const fn observed(self, observe: fn(&mut Observer, &[Value]) -> Option<Reply>) -> Self {
        Self { observe, ..self }
    }

    /// For a method that changes nothing by itself and returns nothing.
    pub const fn harmless(self) -> Self {
        self.observed(|_, _| Some(nothing()))
    }
}

pub fn reply(value: impl Into<Value>) -> Reply {
    Reply::Value(value.into())
}

pub fn nothing() -> Reply {
    Reply::Value(Value::Null)
}

impl Start {
    pub fn reply(value: impl Into<Value>) -> Self {
        Self::Reply(reply(value))
    }

    pub fn done() -> Self {
        Self::Reply(nothing())
    }

    /// Refuses a call that needs a part of the shop which this scenario or this service lacks.
    pub fn needs(what: &str) -> Self {
        Self::Refuse(MistakeKind::Needs(what.into()))
    }
}

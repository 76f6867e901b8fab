//! The commands on strings. Each is atomic, and is answered with a [`StringReply`].

use std::sync::Arc;

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::kernel::{Ctx, Envelope};
use halfwheel_sim::time::Millis;

use super::data::Write;
use super::{Event, Redis};

/// Redis holds only bytes. The kinds stand for what a client's serializer makes of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StringValue {
    Text(Arc<str>),
    Integer(i64),
    Flag(bool),
}

#[derive(Clone, Hash)]
pub(super) struct StringEntry {
    pub value: StringValue,
    /// By the wall clock, so the time runs on while the server is down.
    pub expires_at: Option<i64>,
    /// What the key is about, for the panel.
    pub entity: Option<EntityId>,
}

impl StringEntry {
    pub fn is_live(&self, wall: i64) -> bool {
        self.expires_at.is_none_or(|expiry| expiry > wall)
    }
}

#[derive(Clone, Hash)]
pub struct StringCommand {
    pub key: Arc<str>,
    pub entity: Option<EntityId>,
    pub operation: StringOperation,
}

#[derive(Clone, Hash)]
pub enum StringOperation {
    Get,
    /// `SET`, with `PX` and `NX`. One that `NX` stops does not extend the key's life.
    Set {
        value: StringValue,
        ttl: Option<Millis>,
        only_if_absent: bool,
    },
    /// `INCRBY`, which keeps the key's life. It does not succeed on what is not a number.
    Add(i64),
    /// `PEXPIRE`. With `only_if`, this and `Delete` are scripts that compare the value first.
    Expire {
        ttl: i64,
        only_if: Option<StringValue>,
    },
    Delete {
        only_if: Option<StringValue>,
    },
}

#[derive(Clone, Hash)]
pub struct StringReply {
    /// Whether a write took effect, or a read found its key.
    pub succeeded: bool,
    /// What `Get` read, or what `Add` made.
    pub value: Option<StringValue>,
}

impl StringCommand {
    /// As with a database, no fault can name the call, and it throws if Redis is down or cut off.
    pub fn into_envelope(self, redis: NodeId) -> Envelope {
        let name = match self.operation {
            StringOperation::Get => "redis-get",
            StringOperation::Set { .. } => "redis-set",
            StringOperation::Add(_) => "redis-incr",
            StringOperation::Expire { only_if: None, .. } => "redis-expire",
            StringOperation::Delete { only_if: None } => "redis-del",
            StringOperation::Expire { .. } | StringOperation::Delete { .. } => "redis-eval",
        };
        let only_reads = matches!(self.operation, StringOperation::Get);
        let request = Envelope::new(name, redis, self).over_connection();
        if only_reads { request.read_only() } else { request }
    }
}

impl Redis {
    /// A key's value as a `GET` at this time would find it, for a checker or to park a job.
    pub fn string(&self, key: &str, wall: i64) -> Option<&StringValue> {
        let entry = self.memory.strings.get(&key.into())?;
        entry.is_live(wall).then_some(&entry.value)
    }

    pub(super) fn execute_on_string(
        &mut self,
        command: &StringCommand,
        ctx: &mut Ctx,
    ) -> StringReply {
        let wall = ctx.wall();
        let stored = self.memory.strings.get(&command.key);
        if let Some(at) = stored.and_then(|entry| entry.expires_at).filter(|at| *at <= wall) {
            ctx.emit(&Event::KeyExpired { at });
        }
        let live = stored.filter(|entry| entry.is_live(wall)).cloned();
        let matching = |only_if: &Option<StringValue>| {
            live.clone().filter(|entry| only_if.as_ref().is_none_or(|value| *value == entry.value))
        };
        let new =
            |value, expires_at| Some(StringEntry { value, expires_at, entity: command.entity });
        let mut value = None;
        let written = match &command.operation {
            StringOperation::Get => {
                return StringReply { succeeded: live.is_some(), value: live.map(|it| it.value) };
            }
            StringOperation::Set { only_if_absent: true, .. } if live.is_some() => None,
            StringOperation::Set { value, ttl, .. } => {
                Some(new(value.clone(), ttl.map(|ttl| wall + ttl as i64)))
            }
            StringOperation::Add(amount) => {
                let before = match live.as_ref().map(|entry| &entry.value) {
                    None => Some(0),
                    Some(StringValue::Integer(number)) => Some(*number),
                    Some(StringValue::Text(digits)) => digits.parse().ok(),
                    Some(StringValue::Flag(_)) => None,
                };
                value =
                    before.and_then(|before| before.checked_add(*amount)).map(StringValue::Integer);
                value.clone().map(|sum| new(sum, live.and_then(|entry| entry.expires_at)))
            }
            StringOperation::Expire { ttl, only_if } => matching(only_if).map(|entry| {
                (*ttl > 0).then(|| StringEntry { expires_at: Some(wall + ttl), ..entry })
            }),
            StringOperation::Delete { only_if } => matching(only_if).map(|_| None),
        };
        let succeeded = written.is_some();
        if let Some(entry) = written {
            self.write(Write::String(command.key.clone(), entry));
        }
        StringReply { succeeded, value }
    }
}

//! The commands on sorted sets that a client can send from a step of a routine. Each is atomic, and
//! is answered with a [`Reply`].

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::kernel::{Envelope, Scope};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::trace::EventBuilder;

pub const REQUEST: &str = "redis-command";
pub const REPLY: &str = "redis-reply";

/// Jedis's socket timeout.
pub const TIMEOUT: Millis = 2 * SECOND;

/// A member of a sorted set: an entity's id, with a suffix if `id` is not 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub entity: EntityId,
    pub id: u32,
}

impl Key {
    pub fn new(entity: EntityId, id: u32) -> Self {
        Self { entity, id }
    }
}

/// The two sorted sets of a delay queue.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Set {
    /// The members that wait, scored by due time.
    Waiting,
    /// The members that have been taken, scored by the end of their leases.
    Leased,
}

#[derive(Clone, Copy, Hash)]
pub enum Command {
    /// `ZADD` to [`Set::Waiting`]. The count is 0 if the member was there already.
    Add { member: Key, score: i64 },
    /// `ZREM`, whatever the score.
    Remove(Set, Key),
    /// `ZRANGEBYSCORE` of [`Set::Waiting`].
    Range { up_to: i64, limit: u32 },
    /// A script that removes a member only if it is due, and may lease it in the same step.
    Take { member: Key, now: i64, lease: Option<Millis> },
    /// A script that puts back the members whose leases have run out, and then does as `Range`.
    Reclaim { now: i64, limit: u32 },
}

impl Command {
    /// The name of the call, whose label has the text key `message.<name>`.
    fn name(self) -> &'static str {
        match self {
            Self::Add { .. } => "redis-zadd",
            Self::Remove(..) => "redis-zrem",
            Self::Range { .. } => "redis-zrange",
            Self::Take { .. } | Self::Reclaim { .. } => "redis-eval",
        }
    }
}

#[derive(Clone, Default, Hash)]
pub struct Reply {
    pub count: u32,
    /// The members found, with their scores, lowest first.
    pub members: Vec<(i64, Key)>,
}

/// Sends a command. As with a database, no fault can name the call, and it throws if Redis is down
/// or cut off.
pub fn call<'s>(scope: &'s mut Scope, redis: NodeId, command: Command) -> EventBuilder<'s> {
    scope.call(request(redis, command), None)
}

fn request(redis: NodeId, command: Command) -> Envelope {
    let request = Envelope::new(command.name(), redis, command).over_connection();
    let only_reads = matches!(command, Command::Range { .. });
    if only_reads { request.read_only() } else { request }
}

/// Sends a command that faults can name, as they can its reply. The call times out if either is
/// lost.
pub fn call_over_network<'s>(
    scope: &'s mut Scope,
    redis: NodeId,
    command: Command,
) -> EventBuilder<'s> {
    scope.call(Envelope::new(REQUEST, redis, command), Some(TIMEOUT))
}

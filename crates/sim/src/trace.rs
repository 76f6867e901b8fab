//! The record of what happened in a run. It holds no human language: an event carries a text key
//! and arguments, and the front end chooses the words.

use std::sync::Arc;

use crate::cast::{EntityId, NodeId};
use crate::promise::Promise;
use crate::time::Millis;

/// An index into a run's events.
pub type EventId = u32;

/// An event's position among all the events of a run, recorded or not, counting from 0.
pub type EventNumber = u32;

/// An index into a run's [`crate::kernel::FaultPoint`]s: the places where a fault could have been
/// injected.
pub type FaultPointId = u32;

/// A value in a sentence, a table or a log cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Arg {
    Entity(EntityId),
    Node(NodeId),
    Number(i64),
    Duration(i64),
    Instant(i64),
    /// A real name, shown as it is in every language.
    Name(&'static str),
    /// A text key, shown in the reader's language.
    Word(&'static str),
    /// The user's own text, or a name made from it.
    Text(String),
}

impl Arg {
    pub fn duration(millis: Millis) -> Self {
        Self::Duration(millis as i64)
    }

    /// The start of a text that a user's program has made, which may be of any length.
    pub fn excerpt(text: &str) -> Self {
        const MAX_CHARS: usize = 32;
        let shown = text.chars().filter(|c| !c.is_control()).take(MAX_CHARS);
        Self::Text(shown.chain(text.chars().nth(MAX_CHARS).map(|_| '…')).collect())
    }

    pub fn instant(millis: Millis) -> Self {
        Self::Instant(millis as i64)
    }
}

macro_rules! arg_from {
    ($($source:ty => $make:expr),+ $(,)?) => {
        $(impl From<$source> for Arg {
            fn from(value: $source) -> Self {
                $make(value)
            }
        })+
    };
}

arg_from! {
    EntityId => Arg::Entity,
    NodeId => Arg::Node,
    i64 => Arg::Number,
    u32 => |number: u32| Arg::Number(number.into()),
    u64 => |number| Arg::Number(number as i64),
    usize => |number| Arg::Number(number as i64),
    &'static str => Arg::Name,
    String => Arg::Text,
    &Arc<str> => |text: &Arc<str>| Arg::Text(text.to_string()),
}

#[derive(Clone, Debug)]
pub struct Event {
    pub at: Millis,
    /// How many turns of the kernel have been taken once the event has happened.
    pub turn: u32,
    /// The node whose lifeline the event is on; for a message, the sender.
    pub node: NodeId,
    pub entity: Option<EntityId>,
    /// The event that led to this one. For periodic work that is the entity's latest event; timed
    /// faults have none.
    pub cause: Option<EventId>,
    pub what: EventDetail,
    /// The text key of the event's label and sentence. A message that nothing describes has none,
    /// and goes by its name.
    pub key: Option<&'static str>,
    /// The arguments of the sentence. The front end adds the event's entity, node and receiver.
    pub args: Vec<(&'static str, Arg)>,
    /// Whether the event is a beat: an entry that the story shows by default. Other events fold
    /// into the beat that caused them.
    pub beat: bool,
    /// Whether a message becomes a beat if it is lost, because nothing else would then tell of it.
    pub beat_if_lost: bool,
    /// The step that was running.
    pub code: Option<CodeLine>,
}

impl Event {
    /// Whether the story shows the event by default: it is a beat, or a lost message that would be
    /// missed.
    pub fn is_told(&self) -> bool {
        let is_lost = matches!(self.what, EventDetail::Message { fate: Fate::Lost(_), .. });
        self.beat || (is_lost && self.beat_if_lost)
    }
}

/// The repeats of an event that were counted and not recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Omitted {
    pub times: u32,
    /// When the last of them was, and in which turn.
    pub at: Millis,
    pub turn: u32,
}

#[derive(Clone, Debug)]
pub enum EventDetail {
    Message {
        name: &'static str,
        to: NodeId,
        fate: Fate,
        /// The fault point of the send. It is absent for messages that no fault can name, such as
        /// database calls.
        fault_point: Option<FaultPointId>,
    },
    /// Something that a node did or found. With `toward`, it sums up a round trip to that node.
    Note {
        toward: Option<NodeId>,
    },
    /// The fault with this index fired. If it hit a message, that message is its cause.
    Fault {
        index: u32,
    },
    /// The node crashed, restarted, paused or resumed.
    Status(NodeStatus),
    Broken(Promise),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The run ended first.
    InFlight,
    Arrived {
        at: Millis,
        turn: u32,
    },
    Lost(LostTo),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LostTo {
    Drop,
    Partition,
    ReceiverDown,
    /// The message is a store's reply to a caller that has restarted or given up meanwhile.
    NobodyWaiting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeStatus {
    Up,
    Paused,
    Down,
}

/// A line of a code listing. Most events have one, so its names are behind thin pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeLine {
    pub routine: &'static &'static str,
    pub step: &'static &'static str,
    /// The routine that was started and its step, for when this one is library code with no
    /// listing.
    pub outermost: (&'static &'static str, &'static &'static str),
    /// The fault point of this step, or else of the last step before it that has one.
    pub fault_point: Option<FaultPointId>,
    /// The line of the interpreted program that the routine is in, or 0.
    pub line: u32,
}

/// Adds a text key and arguments to the event just recorded. It does nothing when the run keeps no
/// trace.
pub struct EventBuilder<'a>(pub(crate) Option<&'a mut Event>);

impl EventBuilder<'_> {
    /// Makes the event a beat, with a label and a sentence.
    pub fn tell(self, key: &'static str) -> Self {
        self.edit(|event| event.beat = true).note(key)
    }

    /// Gives the event a label and a sentence, but leaves it folded.
    pub fn note(self, key: &'static str) -> Self {
        self.edit(|event| event.key = Some(key))
    }

    /// Like [`Self::note`], but the message is a beat if it never arrives.
    pub fn tell_if_lost(self, key: &'static str) -> Self {
        self.edit(|event| event.beat_if_lost = true).note(key)
    }

    pub fn with(self, name: &'static str, arg: impl Into<Arg>) -> Self {
        self.edit(|event| {
            event.args.reserve_exact(1);
            event.args.push((name, arg.into()));
        })
    }

    /// Draws a note as an arrow to the store that it concerns.
    pub fn toward(self, store: NodeId) -> Self {
        self.edit(|event| event.what = EventDetail::Note { toward: Some(store) })
    }

    /// Puts a note on another node's lifeline.
    pub fn on(self, node: NodeId) -> Self {
        self.edit(|event| event.node = node)
    }

    fn edit(mut self, change: impl FnOnce(&mut Event)) -> Self {
        if let Some(event) = &mut self.0 {
            change(event);
        }
        self
    }
}

//! A machine as the stage draws it: the head of a lifeline, with its state inside.

use serde::{Deserialize, Serialize};

use crate::state::{Status, Tone};
use crate::timer::Timer;
use crate::{Entity, Millis};

/// The key of the section that holds a machine's wheel or heap.
pub const TIMER_SECTION: &str = "timer";

/// The machines of one side at an instant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub at: Millis,
    /// One for each machine of the side.
    pub machines: Vec<Head>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Head {
    /// The machine's name now, which a fail-over changes.
    pub name: String,
    pub status: Status,
    /// Says how far the machine's wall clock is off, if it is.
    pub clock_off: Option<String>,
    /// The instant that the head shows, where that is not the scene's.
    pub as_of: Option<Millis>,
    pub sections: Vec<Section>,
    /// A broken promise that shows here, in a few of the shop's words.
    pub breach: Option<String>,
}

/// A topic, a table, a wait or a timer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// Identifies the section within its machine, from step to step.
    pub key: String,
    /// Ever shorter titles, of which the stage takes the first that fits.
    pub titles: Vec<String>,
    pub storage: Storage,
    pub relevance: Relevance,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Storage {
    Disk,
    /// On disk, where no consumer can read it.
    Hidden,
    /// A crash wipes it.
    Memory,
}

/// When a section is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Relevance {
    Always,
    WhenFilled,
    /// Only if the `state` panel is asked for.
    OnRequest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// Queues, partitions or slots.
    Lanes(Vec<Lane>),
    /// The rows of a table, or the work in a service's memory.
    Rows(Lane),
    Counter(Counter),
    /// A wait that ends at `ends_at`, and began `span` before.
    Countdown {
        ends_at: Millis,
        span: Millis,
    },
    Lines(Vec<String>),
    Timer(Box<Timer>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub name: Option<String>,
    pub items: Vec<Item>,
    /// How many more items there are than those listed.
    pub unlisted: u64,
    /// Whether what matters is the lane's end, as in a log, and not its head, as in a queue.
    pub is_log: bool,
    /// Names, each pointing at the gap before the item with this index.
    pub cursors: Vec<(String, u32)>,
}

/// A message, a row, a key or a piece of work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// Identifies the item within its section, from step to step.
    pub key: String,
    pub entity: Option<Entity>,
    pub text: String,
    /// A count or an epoch.
    pub badge: Option<String>,
    pub note: Note,
    pub tone: Tone,
    /// Whether a transaction holds the row's lock.
    pub is_locked: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Note {
    #[default]
    None,
    Text(String),
    /// The true time at which the item expires or is due.
    EndsAt(Millis),
}

/// The stock, as one large number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counter {
    pub value: i64,
    /// The value that a transaction has written and not committed. It holds the row's lock.
    pub pending: Option<i64>,
    pub caption: String,
    /// Says how many units are reserved, if any are.
    pub reserved: Option<String>,
}

/// The most room that a section needs at any step, so that its machine keeps one size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub key: String,
    pub relevance: Relevance,
    pub size: Size,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Size {
    Lanes { lanes: u32, items: u32 },
    Rows(u32),
    Counter,
    Countdown,
    Lines(u32),
    Timer,
}

impl Content {
    pub fn lanes(&self) -> &[Lane] {
        match self {
            Self::Lanes(lanes) => lanes,
            Self::Rows(lane) => std::slice::from_ref(lane),
            _ => &[],
        }
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.lanes().iter().flat_map(|lane| &lane.items)
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Lanes(_) | Self::Rows(_) => self.items().next().is_none(),
            Self::Lines(lines) => lines.is_empty(),
            _ => false,
        }
    }

    pub fn size(&self) -> Size {
        let items = self.lanes().iter().map(|lane| lane.items.len() as u32).max().unwrap_or(0);
        match self {
            Self::Lanes(lanes) => Size::Lanes { lanes: lanes.len() as u32, items },
            Self::Rows(_) => Size::Rows(items),
            Self::Counter(_) => Size::Counter,
            Self::Countdown { .. } => Size::Countdown,
            Self::Lines(lines) => Size::Lines(lines.len() as u32),
            Self::Timer(_) => Size::Timer,
        }
    }
}

impl Size {
    /// The size that holds both.
    pub fn max(self, other: Self) -> Self {
        match (self, other) {
            (Self::Lanes { lanes, items }, Self::Lanes { lanes: more, items: longer }) => {
                Self::Lanes { lanes: lanes.max(more), items: items.max(longer) }
            }
            (Self::Rows(one), Self::Rows(other)) => Self::Rows(one.max(other)),
            (Self::Lines(one), Self::Lines(other)) => Self::Lines(one.max(other)),
            _ => other,
        }
    }
}

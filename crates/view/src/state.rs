//! All that one machine holds at an instant.

use serde::{Deserialize, Serialize};

use crate::edit::Offer;
use crate::timer::Timer;
use crate::{Entity, Millis};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MachineState {
    /// The machine's name now, which a fail-over changes.
    pub name: String,
    pub status: Status,
    /// How far the machine's wall clock is ahead of true time.
    pub clock_ahead: i64,
    pub stores: Vec<Store>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Up,
    Paused,
    Down,
}

/// A topic, a table, a wait or a timer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Store {
    /// Identifies the store within its machine, from step to step.
    pub key: String,
    pub title: String,
    /// What the real system calls this state, or an empty string.
    pub real_name: String,
    /// Whether a crash of the process wipes this state.
    pub volatile: bool,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Body {
    /// Queues, partitions or slots.
    Lanes(Vec<Lane>),
    /// A log and what each reader gets of it, lined up offset by offset. Each lane ends at its one
    /// cursor.
    Aligned(Vec<Lane>),
    Table(Table),
    /// A wait that ends at `ends_at`, began `span` before, and then comes round again.
    Countdown {
        ends_at: Millis,
        span: Millis,
    },
    /// Named values.
    Figures(Vec<(String, Value)>),
    Timer(Box<Timer>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub name: Option<String>,
    /// The offset of the first cell listed.
    pub first: u64,
    pub cells: Vec<Cell>,
    /// Names, each pointing at the gap before an offset.
    pub cursors: Vec<(String, u64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub entity: Option<Entity>,
    pub text: String,
    /// A small value such as a count, an epoch or a due time.
    pub badge: Option<String>,
    pub tone: Tone,
    pub offer: Option<Offer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<TableRow>,
    /// The number of rows, with those that are left out.
    pub total: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableRow {
    pub entity: Option<Entity>,
    pub values: Vec<Value>,
    pub tone: Tone,
    pub offer: Option<Offer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Entity(Entity),
    Text(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    /// The item is committed or visible.
    #[default]
    Solid,
    /// The item is uncommitted, or hidden from readers. It is drawn dashed.
    Tentative,
    /// The item is consumed or settled, but still stored. It is drawn faded.
    Spent,
    /// The item was rolled back or aborted. It is drawn struck out.
    Void,
    /// The item needs a person. It is drawn amber.
    Alert,
}

impl Tone {
    pub fn name(self) -> &'static str {
        ["solid", "tentative", "spent", "void", "alert"][self as usize]
    }
}

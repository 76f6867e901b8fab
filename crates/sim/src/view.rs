//! A node's stored state as plain data. There are few kinds of panel, so that a new system needs no
//! new drawing.

use std::any::Any;
use std::sync::Arc;

use crate::action::Action;
use crate::cast::{EntityId, NodeId};
use crate::promise::{Finding, Promise, Standing};
use crate::time::Millis;
use crate::trace::{Arg, NodeStatus};

/// The most cells of a lane, or rows of a table, that a panel lists.
pub const MAX_SHOWN: usize = 24;

/// How many of the first items to leave out. A list that is too long to show whole shows only its
/// last few items.
pub fn left_out(len: usize) -> usize {
    if len <= MAX_SHOWN { 0 } else { len - MAX_SHOWN / 3 }
}

/// The world at one instant.
#[derive(Clone)]
pub struct Moment {
    pub at: Millis,
    pub nodes: Vec<NodeView>,
    /// The promises that this scenario makes, each with its worst finding.
    pub promises: Vec<(Promise, Standing)>,
    /// A finding for each promise and entity that is parked, waiting or broken.
    pub findings: Vec<Finding>,
}

#[derive(Clone)]
pub struct NodeView {
    pub id: NodeId,
    pub status: NodeStatus,
    /// How far the node's wall clock is ahead of true time.
    pub clock_ahead: i64,
    /// The text key of the node's name, once it has taken on another part.
    pub title: Option<&'static str>,
    /// The first few routines that are running for an entity. A crash ends them.
    pub routines: Vec<RunningRoutine>,
    pub panels: Vec<Panel>,
    /// What an operator's console shows of the node.
    pub gauges: Vec<Gauge>,
}

#[derive(Clone)]
pub struct RunningRoutine {
    pub entity: EntityId,
    /// The step that each of its frames is at, the outermost first.
    pub steps: Vec<&'static str>,
}

#[derive(Clone)]
pub struct Panel {
    /// The text key of the panel's title.
    pub key: &'static str,
    /// What the real system calls this state, or an empty string.
    pub real_name: &'static str,
    /// Whether a process crash wipes this state.
    pub volatile: bool,
    pub body: Body,
}

impl Panel {
    pub fn stored(key: &'static str, real_name: &'static str, body: Body) -> Self {
        Self { key, real_name, volatile: false, body }
    }

    pub fn in_memory(key: &'static str, real_name: &'static str, body: Body) -> Self {
        Self { key, real_name, volatile: true, body }
    }
}

#[derive(Clone)]
pub enum Body {
    /// Queues, partitions or slots, each a row of cells.
    Lanes(Vec<Lane>),
    /// A log and what each reader gets of it, lined up offset by offset. Each lane ends at its one
    /// cursor.
    Aligned(Vec<Lane>),
    /// A table, whose columns are real names or text keys. `total` counts the rows left out too.
    Table { columns: &'static [&'static str], rows: Vec<TableRow>, total: usize },
    /// A wait that drains: it ends at `ends_at` and began `span` before.
    Countdown { ends_at: Millis, span: Millis },
    /// Text keys with their values.
    Figures(Vec<(&'static str, Arg)>),
    /// Data of a system's own type, for a structure that needs a drawing of its own.
    Custom(Arc<dyn Any + Send + Sync>),
}

impl Body {
    /// A table of the last items.
    pub fn table<T>(
        columns: &'static [&'static str],
        items: impl ExactSizeIterator<Item = T>,
        row: impl FnMut(T) -> TableRow,
    ) -> Self {
        let total = items.len();
        Self::Table { columns, rows: items.skip(left_out(total)).map(row).collect(), total }
    }
}

#[derive(Clone)]
pub struct Lane {
    pub name: Option<Arg>,
    /// The offset of the first cell listed.
    pub first: u64,
    pub cells: Vec<Cell>,
    /// Text keys, each pointing at the gap before an offset.
    pub cursors: Vec<(&'static str, u64)>,
}

impl Lane {
    /// The last cells of a queue of `len`.
    pub fn tail(len: usize, cell: impl FnMut(usize) -> Cell) -> Self {
        let first = left_out(len);
        Self {
            name: None,
            first: first as u64,
            cells: (first..len).map(cell).collect(),
            cursors: Vec::new(),
        }
    }

    pub fn named(mut self, name: impl Into<Arg>) -> Self {
        self.name = Some(name.into());
        self
    }

    pub fn cursor(mut self, key: &'static str, offset: u64) -> Self {
        self.cursors.push((key, offset));
        self
    }
}

#[derive(Clone, Default)]
pub struct Cell {
    /// The entity that gives the cell its colour, and the text if there is no other.
    pub entity: Option<EntityId>,
    pub text: Option<Arg>,
    /// A small, raised value, such as a count, an epoch or a due time.
    pub badge: Option<Arg>,
    pub tone: Tone,
    /// What an operator can do to this item.
    pub action: Option<Action>,
}

impl Cell {
    pub fn of(entity: EntityId, tone: Tone) -> Self {
        Self { entity: Some(entity), tone, ..Self::default() }
    }
}

#[derive(Clone, Default)]
pub struct TableRow {
    pub entity: Option<EntityId>,
    pub values: Vec<Arg>,
    pub tone: Tone,
    /// What an operator can do to this row.
    pub action: Option<Action>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// One figure on an operator's console.
#[derive(Clone)]
pub enum Gauge {
    Queue {
        topic: &'static str,
        group: &'static str,
        queue: u32,
        end: u64,
        committed: u64,
        /// The consumers that the queue delivers to.
        consumers: Vec<NodeId>,
    },
    OpenTransaction {
        entity: EntityId,
        age: i64,
        checks: u32,
    },
    /// A text key, and how many items it concerns.
    Alert {
        key: &'static str,
        count: u64,
    },
    /// A button, with the text key of its label.
    Offer {
        key: &'static str,
        action: Action,
    },
}

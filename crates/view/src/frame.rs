//! One step of a story: its sentence, the diagram around it, and the state of the machines.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::edit::Offer;
use crate::head::State;
use crate::state::Status;
use crate::{Entity, EventId, MachineId, Millis, Rich, Step};

/// How many rows a frame has before its own, and how many after.
pub const ROWS_AROUND: usize = 14;

/// Asks for the frames of these steps. Steps past the end are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frames {
    pub document: Document,
    pub steps: Range<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub step: Step,
    pub at: Millis,
    /// The wait before the step, if it is long enough to draw.
    pub gap: Option<Range<Millis>>,
    /// One for each of the outline's sides.
    pub sides: Vec<SideFrame>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SideFrame {
    /// The side's latest row, and up to [`ROWS_AROUND`] on each side of it.
    pub rows: Vec<Row>,
    /// The index of the latest row. Beside another variant, that row may be of an earlier step, and
    /// there may be none yet.
    pub current: Option<u32>,
    pub sentence: Rich,
    pub state: State,
    /// The state at the end of the frame's gap, just before the step.
    pub waiting: Option<State>,
    /// A scenario that promises nothing has no verdict.
    pub verdict: Option<Verdict>,
    /// The faults that the latest row can take, or the removal of the one that it has. A fault that
    /// lasts has the default length, which the page replaces with the reader's choice.
    pub offers: Vec<Offer>,
}

impl SideFrame {
    pub fn row(&self) -> Option<&Row> {
        self.rows.get(self.current? as usize)
    }
}

/// A row of the sequence diagram.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The step at which the row appears.
    pub step: Step,
    /// The row's event, or for a caption or the end the first event after it.
    pub event: EventId,
    pub at: Millis,
    /// Describes the wait before the row.
    pub gap: Option<String>,
    /// A few words, with what a fault did to the row's message.
    pub label: String,
    /// What the author says of this step. A [`RowKind::Caption`] has its text as its label.
    pub caption: Option<String>,
    pub entity: Option<Entity>,
    pub kind: RowKind,
    /// The database that the sender has just read, in a `SELECT` that has no step of its own.
    pub lookup: Option<MachineId>,
    /// Whether the row shows a fault, a message that a fault hit, or a broken promise.
    pub is_harm: bool,
    /// Whether the row stands for many rounds of the rows before it.
    pub is_repeat: bool,
    /// Whether the row is shown only because the reader unfolded it.
    pub is_detail: bool,
    /// How many events are folded away between this row and the next.
    pub folded: u32,
    /// The machines that are not up once the row has happened.
    pub stopped: Vec<(MachineId, Status)>,
}

/// A machine of `None` is the world outside the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowKind {
    Message {
        from: Option<MachineId>,
        to: MachineId,
        loss: Option<Loss>,
    },
    /// A round trip to a store.
    Call {
        from: Option<MachineId>,
        to: MachineId,
    },
    Note(Option<MachineId>),
    Fault(Option<MachineId>),
    /// The machine is back.
    Recovery(MachineId),
    Breach,
    Caption,
    End(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Loss {
    OnTheWay,
    ReceiverDown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Holds,
    Open,
    Broken,
}

/// How the promises stand, in one line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub standing: Standing,
    pub summary: Rich,
    /// Each promise's name in the reader's language, with its standing.
    pub promises: Vec<(String, Standing)>,
}

/// How a promise stands, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Standing {
    Untested,
    Holds,
    Parked,
    Waiting,
    Broken,
}

impl Standing {
    /// The standing's class, which is also the end of its text key.
    pub fn name(self) -> &'static str {
        ["untested", "holds", "parked", "waiting", "broken"][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["–", "✓", "!", "…", "✕"][self as usize]
    }
}

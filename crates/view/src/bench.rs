//! The workbench of the Timers page: a timers scenario with a variant for each side.

use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::form::Field;
use crate::timer::Structure;
use crate::{Entity, Millis, Step};

/// How many tasks one press adds. They are enough to turn a wheel into a heat map.
pub const CROWD: u32 = 2_000;
/// How long a slow task keeps its thread.
pub const SLOW: Millis = 5_000;

/// Asks for the document to put on the workbench: the one from a link, if it belongs there, or
/// without a link the first one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StartBench {
    pub linked: Option<Document>,
}

/// Asks for the set-up of each side, and for the tasks as they stand at a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowBench {
    pub document: Document,
    pub step: Step,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bench {
    pub sides: Vec<BenchSide>,
    /// The tasks that have been added, the latest first.
    pub tasks: Vec<TaskRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BenchSide {
    pub structure: Structure,
    pub fields: Vec<Field>,
    /// The parameters that open this side alone in the playground.
    pub link: String,
}

/// One `[[task]]`, which may be a crowd.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskRow {
    pub index: u32,
    pub entity: Entity,
    /// The deadline, or the size of a crowd.
    pub due: String,
    /// What has become of the task on each side.
    pub fates: Vec<(Punctuality, String)>,
    pub is_slow: bool,
    pub can_slow: bool,
    pub can_cancel: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Punctuality {
    /// The task has not fired, or is a crowd.
    Unknown,
    OnTime,
    EarlyOrLate,
}

/// Makes a change on the workbench, and runs the result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeBench {
    pub document: Document,
    pub step: Step,
    /// The clock, if it is in the gap after `step`.
    pub at: Option<Millis>,
    pub change: BenchChange,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BenchChange {
    Add {
        typed_delay: String,
    },
    AddCrowd,
    ToggleSlow(u32),
    Cancel(u32),
    Clear,
    Set {
        side: u32,
        key: String,
        typed: String,
    },
    /// Shows one structure in place of two, or two in place of one.
    TogglePair,
}

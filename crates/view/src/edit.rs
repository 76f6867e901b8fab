//! The changes that a press can make to a scenario. Each becomes new text.

use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::{Entity, EventId, Lang, MachineId, Millis, Step};

/// The lengths that a reader can give a fault. `None` is for good.
pub const FAULT_LENGTHS: [Option<Millis>; 5] =
    [Some(5_000), Some(40_000), Some(90_000), Some(20 * 60_000), None];

/// Makes an edit as of the step on screen, and runs the result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Apply {
    pub document: Document,
    pub step: Step,
    /// The clock, if the reader has stopped in the gap after the step.
    pub at: Option<Millis>,
    pub edit: Edit,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    PlaceOrder,
    /// Pays for the order with this id.
    Pay(u32),
    AddTask {
        typed_delay: String,
    },
    /// A fault at a message or a step of one side. A `length` of `None` is for good.
    Inject {
        side: u32,
        fault_point: u32,
        kind: FaultKind,
        length: Option<Millis>,
    },
    /// A fault on one machine, or a partition between two. For a clock, `length` is the jump.
    InjectOnMachines {
        side: u32,
        kind: FaultKind,
        machines: Vec<MachineId>,
        length: Option<i64>,
    },
    /// An operator's action, by its name in a scenario.
    Operate {
        action: String,
        entity: Option<u32>,
        instances: Option<u32>,
    },
    /// Makes a Kafka producer call a method, by its name in a scenario. A send has a partition.
    Call {
        producer: u32,
        method: String,
        partition: String,
    },
    /// Starts a Kafka producer with the transactional id of another, or else with one of its own.
    StartProducer {
        twin_of: Option<u32>,
    },
    /// Adds a `[[consumer]]`.
    AddConsumer,
    /// Sets a key, or with nothing typed unsets it. `entry` says which, for a key of a list.
    Set {
        key: String,
        entry: u32,
        typed: String,
    },
    /// Sets a key that holds a list of texts, or with none unsets it.
    SetList {
        key: String,
        items: Vec<String>,
    },
    Figure(FigureEdit),
    Remove {
        list: String,
        index: u32,
    },
    /// Takes the orders and the faults of a failure that the search found.
    PlayFailure {
        scenario: String,
    },
    /// Shows other variants, and leaves the text as it is.
    ChooseVariants {
        variant: u32,
        beside: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FaultKind {
    Drop,
    Delay,
    Duplicate,
    Throw,
    Slow,
    Crash,
    Pause,
    Partition,
    PowerLoss,
    DiskLoss,
    Clock,
}

/// A button that makes an edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub label: String,
    pub entity: Option<Entity>,
    pub edit: Edit,
}

/// A change that leaves the run as it is. An empty text takes the author's away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FigureEdit {
    Word { key: String, lang: Lang, typed: String },
    Label { event: EventId, lang: Lang, typed: String },
    Caption { event: EventId, lang: Lang, typed: String },
    ShowArrow { event: EventId, is_shown: bool },
    ShowStore { node: String, name: String, is_shown: bool },
}

//! What stays the same through a story.

use serde::{Deserialize, Serialize};

use crate::head::Plan;
use crate::problem::Warning;
use crate::renaming::Renaming;
use crate::{Entity, MachineId, Step};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub title: String,
    /// The parameters that open the scenario's text: `#start=…` or `#s=…`.
    pub link: String,
    pub kind: Kind,
    /// The author's words, for the texts that the page itself puts beside the story.
    pub renaming: Renaming,
    /// Whether the scenario has the rules of a task.
    pub is_homework: bool,
    /// Whether the run has Java of the reader's own.
    pub has_code: bool,
    /// The label of each variant's tab.
    pub variants: Vec<String>,
    /// The number of steps. There is always at least one.
    pub steps: Step,
    /// One side, or two when variants play side by side.
    pub sides: Vec<Side>,
    /// The first step at which the two sides differ.
    pub parting: Option<Step>,
    /// The first steps that show a fault or a broken promise, for the scrubber.
    pub marks: Vec<Step>,
    /// The step at which the opening story stops, and offers to drop the commit.
    pub invitation: Option<Step>,
    /// The panels that the run has a use for.
    pub panels: Vec<Panel>,
    /// The panels that the scenario's author asks for.
    pub chosen_panels: Option<Vec<Panel>>,
    pub followed: Option<Entity>,
    /// The number of orders or tasks.
    pub entities: u32,
    pub faults: u32,
    /// Describes the first few faults that never strike.
    pub unused_faults: Vec<String>,
    /// When each of the last faults first strikes, by a hash of its entry.
    pub fault_times: Vec<(u64, crate::Millis)>,
    /// One line on what was compared with the main real system on screen.
    pub fidelity: Option<String>,
    pub warnings: Vec<Warning>,
    /// How many more warnings there are than those listed.
    pub unlisted_warnings: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Shop,
    Kafka,
    Timers,
}

/// One run on the stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// The variant's label, if the scenario has variants.
    pub name: Option<String>,
    /// The run's nodes, in the order of its cast.
    pub machines: Vec<Machine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub name: String,
    /// The engine's own name for the node, such as `stock-2`, which no user's text can reach.
    pub id: String,
    pub kind: MachineKind,
    /// The product behind a name that does not say what it is.
    pub product: String,
    /// The machine's place from left to right.
    pub rank: u32,
    /// The machine whose lifeline this one shares where room is short.
    pub host: Option<(Fold, MachineId)>,
    /// The sections that hold something at some step.
    pub plans: Vec<Plan>,
}

/// Why a machine can share another's lifeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fold {
    Store,
    Instance,
    Helper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MachineKind {
    Service,
    Database,
    Broker,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Panel {
    Diagram,
    Wheel,
    State,
    Code,
    Promises,
    Console,
}

impl Panel {
    pub const ALL: [Self; 6] =
        [Self::Diagram, Self::Wheel, Self::State, Self::Code, Self::Promises, Self::Console];

    pub fn name(self) -> &'static str {
        ["diagram", "wheel", "state", "code", "promises", "console"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|panel| panel.name() == name)
    }
}

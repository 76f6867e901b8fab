//! What the sheets list: starting points, faults, promises and causes, orders, and one machine's
//! whole state. Beside another variant, a query that names no side is about the first.

use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::edit::Offer;
use crate::frame::Standing;
use crate::state::MachineState;
use crate::{Entity, EventId, MachineId, Millis, Rich, Step};

/// Asks for the menu of starting points. Its first group is the dozen to try first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Starts;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StartGroup {
    pub heading: String,
    pub starts: Vec<Start>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub id: String,
    /// The heading of its own group, where it is listed under another.
    pub subject: Option<String>,
    pub title: String,
    pub blurb: Rich,
}

/// Asks what can be broken at a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Faults {
    pub document: Document,
    pub step: Step,
    /// [`crate::outline::Outline::fault_times`] before the last change, to tell which have moved.
    pub earlier_times: Vec<(u64, Millis)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaultMenu {
    pub in_force: Vec<FaultInForce>,
    /// The faults for the step's message, and for its line of code.
    pub groups: Vec<OfferGroup>,
    /// The latest earlier steps that can take a fault.
    pub recent: Vec<(Step, Rich)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaultInForce {
    /// The fault's index in the scenario.
    pub index: u32,
    pub description: String,
    /// When the fault strikes.
    pub timing: String,
    /// Whether the fault never strikes, or has moved.
    pub is_surprising: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OfferGroup {
    pub heading: String,
    pub offers: Vec<Offer>,
}

/// Asks for all that some machines hold at a step, and for the faults that they can take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inspect {
    pub document: Document,
    pub step: Step,
    pub side: u32,
    pub machines: Vec<MachineId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    pub state: MachineState,
    /// Whether the machine is paused or down, how far its clock is off, and what waits for it.
    pub remarks: Vec<String>,
    pub faults: Vec<Offer>,
    /// A partition from each other machine.
    pub partitions: Vec<Offer>,
    /// Explains the marks of a log and its readers, or is empty.
    pub legend: Rich,
}

/// Asks how each promise stands at a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Promises {
    pub document: Document,
    pub step: Step,
    pub side: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PromiseDetail {
    /// The promise's name in scenarios and reports.
    pub id: String,
    pub name: String,
    pub meaning: Rich,
    pub standing: Standing,
    /// The orders that it waits for.
    pub entities: Vec<Entity>,
    /// Each breach, with its event.
    pub breaches: Vec<(Rich, EventId)>,
}

/// Asks for the events that led to one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Causes {
    pub document: Document,
    pub side: u32,
    pub event: EventId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub event: EventId,
    pub step: Step,
    pub at: Millis,
    pub entity: Option<Entity>,
    pub sentence: Rich,
    /// Whether the event is a fault or a broken promise.
    pub is_harm: bool,
}

/// Asks for the orders that can be paid for at a step. It is refused, with the reason, if there is
/// none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Payable {
    pub document: Document,
    pub step: Step,
}

/// Asks for the first orders or tasks whose labels start with what was typed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindEntities {
    pub document: Document,
    pub typed: String,
}

/// Asks what was compared with each real system on the stage. The answer has a heading and
/// paragraphs for each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fidelity {
    pub document: Document,
}

//! The requests by which the worker judges a learner's scenario. In each, `goal` is
//! [`super::Goal::written`], and a scenario is its text.

use serde::{Deserialize, Serialize};

use crate::document::Document;

/// Asks for `scenario` with the faults of `earlier` in place of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CarryFaults {
    pub scenario: String,
    pub earlier: String,
}

/// Asks whether an attempt that came in an address can have been made in a step. If so, the answer
/// is the scenario that it was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resume {
    pub goal: String,
    /// The step's own scenario.
    pub scenario: String,
    pub attempt: Document,
}

/// Asks how a document's run stands against a goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judge {
    pub goal: String,
    /// The scenario that the learner's changes are measured from.
    pub given: String,
    pub attempt: Document,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub judgement: Judgement,
    /// Whether the attempt is the given scenario still.
    pub is_unchanged: bool,
    pub added_faults: u32,
    /// Whether an attempt that meets the goal must also pass a [`Trial`].
    pub needs_trial: bool,
    /// One for each of the goal's levers.
    pub levers: Vec<LeverPosition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Judgement {
    Met,
    NotYet,
    ChangedTooMuch,
    TooManyFaults,
    WrongKindOfFault,
    FaultTooLong,
}

impl Judgement {
    /// The end of the judgement's text key.
    pub fn name(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::NotYet => "not-yet",
            Self::ChangedTooMuch => "changed-too-much",
            Self::TooManyFaults => "too-many-faults",
            Self::WrongKindOfFault => "wrong-kind-of-fault",
            Self::FaultTooLong => "fault-too-long",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeverPosition {
    /// The entry that the lever changes, if its key belongs to a list.
    pub entry: u32,
    /// The choice that is in force.
    pub choice: Option<u32>,
}

/// Searches for faults that a design does not survive. Its progress counts runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub goal: String,
    pub design: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TrialOutcome {
    Survived,
    /// The design fails in this scenario.
    Beaten(String),
    /// The search reached a limit.
    Unproven,
}

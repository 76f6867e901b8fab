//! A step in which the learner writes Java, and the request that checks it.

use serde::{Deserialize, Serialize};

use super::Gap;
use crate::Rich;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    /// The rules, packed as a homework task is.
    pub task: String,
    /// What must also be true of the task's own run. It may be empty.
    pub claim: String,
    pub gap: Gap,
    /// The lines that can be chosen in place of typing, right and wrong ones alike.
    pub lines: Vec<String>,
    /// The code of the author's solution.
    pub solved: String,
}

impl Exercise {
    pub fn check(&self, answer: String) -> CheckCode {
        CheckCode { task: self.task.clone(), claim: self.claim.clone(), answer }
    }
}

/// Asks what is wrong with the code in a scenario, if anything. Its progress counts runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckCode {
    pub task: String,
    pub claim: String,
    pub answer: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CodeFailure {
    pub reason: Rich,
    /// A sentence for each fault that the search added.
    pub faults: Vec<Rich>,
    /// The run that shows it, as a scenario. Code that cannot run has none.
    pub run: Option<String>,
}

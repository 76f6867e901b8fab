//! Why a scenario whose keys are each well formed cannot run.

use super::{List, Scenario, Spec};
use crate::trace::Arg;

/// Why a well-formed scenario cannot run, and which key to point at.
pub struct Refusal {
    /// The text key of the explanation.
    pub reason: &'static str,
    pub args: Vec<(&'static str, Arg)>,
    pub spec: &'static Spec,
    /// The index of the entry, when the key belongs to a list.
    pub entry: Option<usize>,
    /// The line of the value that is at fault, when the value is code.
    pub line: Option<u32>,
}

impl Refusal {
    pub fn new(reason: &'static str, spec: &'static Spec) -> Self {
        Self { reason, args: Vec::new(), spec, entry: None, line: None }
    }

    pub fn in_entry(mut self, index: usize) -> Self {
        self.entry = Some(index);
        self
    }

    pub fn on_line(mut self, line: u32) -> Self {
        self.line = Some(line);
        self
    }

    pub fn with(mut self, name: &'static str, arg: impl Into<Arg>) -> Self {
        self.args.push((name, arg.into()));
        self
    }
}

impl Scenario {
    /// Refuses the first entry of a list that lacks a key.
    pub fn require(&self, list: &List, spec: &'static Spec) -> Result<(), Refusal> {
        let Some(index) = self.entries(list).iter().position(|entry| entry.given(spec).is_none())
        else {
            return Ok(());
        };
        Err(Refusal::new("problem.missing-key", spec)
            .in_entry(index)
            .with("list", list.name)
            .with("key", spec.name()))
    }
}

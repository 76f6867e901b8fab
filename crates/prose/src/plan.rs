//! `lesson.toml`: what each step shows, asks and claims.

use std::collections::BTreeMap;

use halfwheel_view::course::{LessonKind, Task};
use serde::{Deserialize, Serialize};

use crate::Mistake;

pub const FILE: &str = "lesson.toml";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LessonPlan {
    pub kind: LessonKind,
    pub minutes: u32,
    pub short_path: bool,
    pub step: BTreeMap<String, StepPlan>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StepPlan {
    #[serde(rename = "do")]
    pub task: Option<Task>,
    pub scenario: Option<String>,
    pub at: Option<String>,
    pub panel: Option<String>,
    pub claims: Vec<String>,
    pub cited: Vec<String>,
    pub answers: Vec<String>,
    pub breaks: Option<String>,
    pub keeps: Vec<String>,
    pub goal: Option<String>,
    pub faults: u32,
    pub par: Option<u32>,
    pub survives: u32,
    pub levers: Vec<String>,
    pub may_add: Vec<String>,
    /// Changes to the scenario, as TOML.
    pub solution: Option<String>,
    /// Java with a gap, and what stands in the gap at first, in right answers and in wrong ones.
    pub code: Option<String>,
    pub start: String,
    pub right: Vec<String>,
    pub wrong: Vec<String>,
    /// Further words by which the filter finds a card.
    pub keywords: Vec<String>,
}

impl LessonPlan {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let mistake = |error: toml::de::Error| Mistake::new("lesson.bad-plan", error.to_string());
        let mut table: toml::Table = toml::from_str(text).map_err(mistake)?;
        // A solution is a table of any keys, and only text can pass between two modules.
        let steps = table.get_mut("step").and_then(toml::Value::as_table_mut);
        for (_, step) in steps.into_iter().flatten() {
            if let Some(solution) = step.get_mut("solution")
                && let Some(changes) = solution.as_table()
            {
                *solution = changes.to_string().into();
            }
        }
        table.try_into().map_err(mistake)
    }
}

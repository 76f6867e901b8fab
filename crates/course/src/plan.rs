//! `lesson.toml`: what each step shows, asks and claims.

use std::collections::BTreeMap;

use serde::Deserialize;

pub const FILE: &str = "lesson.toml";

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LessonKind {
    #[default]
    Lesson,
    Challenge,
    Symptom,
    /// A page to look things up in. Its steps stand alone and in any order.
    Cards,
}

impl LessonKind {
    pub fn name(self) -> &'static str {
        ["lesson", "challenge", "symptom", "cards"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepTask {
    /// The learner chooses an answer before the run is shown.
    Predict,
    Watch,
    /// The learner chooses an answer with the run in view.
    Ask,
    Break,
    Mend,
    Explain,
    #[default]
    Read,
}

impl StepTask {
    pub fn name(self) -> &'static str {
        ["predict", "watch", "ask", "break", "mend", "explain", "read"][self as usize]
    }

    pub fn is_question(self) -> bool {
        matches!(self, Self::Predict | Self::Ask)
    }

    pub fn has_goal(self) -> bool {
        matches!(self, Self::Break | Self::Mend)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LessonPlan {
    pub kind: LessonKind,
    pub minutes: u32,
    pub short_path: bool,
    pub step: BTreeMap<String, StepPlan>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StepPlan {
    #[serde(rename = "do")]
    pub task: StepTask,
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
    pub solution: Option<toml::Table>,
}

//! `lesson.toml`: what each step shows, asks and claims.

use std::collections::BTreeMap;

use halfwheel_view::course::{LessonKind, Task};
use serde::Deserialize;

pub const FILE: &str = "lesson.toml";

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
    pub task: Task,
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

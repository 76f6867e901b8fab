//! One lesson in one language.

use serde::{Deserialize, Serialize};

use super::{Allowed, Exercise};
use crate::outline::Panel;
use crate::{Lang, Millis, Rich};

/// Prose that was compiled from Markdown. It is the only markup that reaches the page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Html(pub String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub id: String,
    pub kind: LessonKind,
    pub title: String,
    pub introduction: Html,
    pub steps: Vec<LessonStep>,
    /// The next lesson of the same kind.
    pub next: Option<LessonLink>,
    /// The lessons of the 20-minute path, and how many of them come no later than this one.
    pub short_path: Vec<LessonLink>,
    pub short_path_passed: u32,
    /// For a teacher's own lesson, the fragment that holds all of it.
    pub own_address: Option<String>,
}

impl Lesson {
    /// The name of a lesson's file on the site.
    pub fn path(id: &str, lang: Lang) -> String {
        format!("course/{}/{id}.bin", lang.code())
    }

    /// Whether a lesson could have this id. The map's file has one that none can.
    pub fn is_id(id: &str) -> bool {
        !id.is_empty() && id.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'))
    }

    pub fn step_named(&self, id: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.id == id)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LessonKind {
    #[default]
    Lesson,
    /// Code to write, with no story around it.
    Exercise,
    Challenge,
    Symptom,
    /// A page to look things up in. Its steps stand alone and in any order.
    Cards,
}

impl LessonKind {
    pub fn name(self) -> &'static str {
        ["lesson", "exercise", "challenge", "symptom", "cards"][self as usize]
    }

    /// Whether it is part of the course proper, which is taken in order and counted.
    pub fn is_core(self) -> bool {
        matches!(self, Self::Lesson | Self::Exercise)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LessonLink {
    pub id: String,
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LessonStep {
    pub id: String,
    pub task: Task,
    pub title: Rich,
    pub before: Html,
    /// The text that waits until the step is done.
    pub after: Option<Html>,
    pub answers: Vec<Answer>,
    pub hints: Vec<Html>,
    /// Only a card may have no run.
    pub run: Option<StepRun>,
    pub goal: Option<Goal>,
    /// A card's title, text and keywords, folded for the filter.
    pub plain_text: String,
}

impl LessonStep {
    pub fn exercise(&self) -> Option<&Exercise> {
        self.goal.as_ref()?.exercise.as_ref()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    /// The learner chooses an answer before the run is shown.
    Predict,
    Watch,
    /// The learner chooses an answer with the run in view.
    Ask,
    Break,
    /// The learner changes settings. Released lessons call this `mend`.
    #[serde(alias = "mend")]
    Fix,
    /// The learner writes Java.
    Write,
    Explain,
    #[default]
    Read,
}

impl Task {
    pub fn name(self) -> &'static str {
        ["predict", "watch", "ask", "break", "fix", "write", "explain", "read"][self as usize]
    }

    pub fn is_question(self) -> bool {
        matches!(self, Self::Predict | Self::Ask)
    }

    pub fn has_goal(self) -> bool {
        matches!(self, Self::Break | Self::Fix | Self::Write)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub text: Html,
    /// What is said when the answer is chosen.
    pub reply: Html,
    pub is_right: bool,
}

/// What a step puts on the stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepRun {
    pub scenario: String,
    /// The instant at which the figure opens, with `Millis::MAX` for its end.
    pub at: Millis,
    pub panel: Panel,
    pub allowed: Allowed,
    /// The length of a new fault: the longest on offer that the step's rules accept.
    pub fault_length: Millis,
}

/// What a step asks the learner to bring about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// The goal as the worker reads it. The page only passes it on.
    pub written: String,
    /// The limits on faults, in words.
    pub rules: String,
    pub levers: Vec<Lever>,
    /// The author's solution, as a scenario.
    pub solution: String,
    /// The fewest faults that meet the goal.
    pub par: Option<u32>,
    /// Whether the step starts from the faults with which the learner met the one before.
    pub replays_faults: bool,
    pub exercise: Option<Exercise>,
}

/// A setting that the learner may change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lever {
    pub key: String,
    pub name: Rich,
    pub choices: Vec<LeverChoice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeverChoice {
    pub label: String,
    /// The value, as it would be typed into the settings.
    pub typed: String,
}

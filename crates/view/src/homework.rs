//! Setting homework, doing it, and grading a class. In each query, `task` is the value of the
//! address's parameter of that name.

use serde::{Deserialize, Serialize};

use crate::address::Fragment;
use crate::course::Allowed;
use crate::document::Document;
use crate::form::Field;
use crate::{Millis, Rich};

/// A list with more answers than this is refused.
pub const MAX_ANSWERS: usize = 2_000;

/// A class's list holds a link for each student, so it may be longer than a scenario.
pub const MAX_LIST_BYTES: usize = 16 << 20;

/// The address of a task, on the page where it is done or on the one where it is graded.
pub fn address(page: &str, task: &str) -> Fragment {
    Fragment::default().with("page", page).with("task", task)
}

/// Asks for the form in which a teacher makes a task of a document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetHomework {
    pub document: Document,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HomeworkForm {
    pub assignment: Option<Assignment>,
    pub fields: Vec<Field>,
    pub text: String,
    pub guarantees: Vec<Choice>,
    pub settings: Vec<Choice>,
    /// The methods that a task without code can start from, each with its label.
    pub starters: Vec<(String, String)>,
    /// The task, or what it still lacks.
    pub handout: Result<Handout, Rich>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Assignment {
    Break,
    Fix,
    Code,
}

impl Assignment {
    pub const ALL: [Self; 3] = [Self::Break, Self::Fix, Self::Code];

    /// The value of `homework.do`.
    pub fn name(self) -> &'static str {
        ["break", "fix", "code"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub value: String,
    pub label: String,
    pub is_chosen: bool,
    /// Whether it is one of the many that are seldom wanted.
    pub is_rare: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handout {
    pub task: String,
    /// The same as a file.
    pub text: String,
}

/// Asks whether a task is worth setting: whether it needs work, and for a break whether it can be
/// done. Its progress counts runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TryTask {
    pub task: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadTask {
    pub task: String,
}

/// A task as the student reads it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub assignment: Assignment,
    pub title: String,
    pub text: String,
    /// What is asked and within what bounds, in words.
    pub rules: Vec<String>,
    pub given: String,
    pub allowed: Allowed,
    pub fault_length: Millis,
}

/// Asks for the settings that a task leaves to the student, as they stand in a document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenSettings {
    pub task: String,
    pub document: Document,
}

/// Asks for the answers in a file, or with no file's name in pasted text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindAnswers {
    pub file: Option<String>,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// Where it came from: a file, or a line of one.
    pub source: String,
    pub student: String,
    pub work: Work,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Work {
    Link(String),
    Scenario(String),
    Java(String),
    /// Says why there is nothing to grade.
    Unreadable(Rich),
}

/// Asks for the grade of an answer. Its progress counts runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradeAnswer {
    pub task: String,
    pub answer: Answer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub source: String,
    pub student: String,
    pub verdict: Verdict,
    pub reason: Rich,
    /// A sentence for each fault of the run that fails.
    pub faults: Vec<Rich>,
    /// The run that fails, as a scenario.
    pub failure: Option<String>,
    /// The value of `s` that opens the answer, or the run in which it fails.
    pub packed: Option<String>,
}

impl Grade {
    /// The reason, and then the faults.
    pub fn sentences(&self) -> impl Iterator<Item = &Rich> {
        [&self.reason].into_iter().chain(&self.faults)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Pass,
    Fail,
    /// The answer changes what the task does not leave to the student.
    NotAllowed,
    /// The search reached a limit.
    Unproven,
    Unreadable,
}

impl Verdict {
    /// Its name in a file of grades, which is also the end of its text key.
    pub fn name(self) -> &'static str {
        ["pass", "fail", "not-allowed", "unproven", "unreadable"][self as usize]
    }
}

/// Asks for the text of a file of grades.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WriteGrades {
    pub grades: Vec<Grade>,
    pub format: GradeFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum GradeFormat {
    Csv,
    Json,
}

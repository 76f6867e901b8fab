//! The messages between the page and a worker, as `postcard` bytes.
//!
//! Each request carries all that its answer depends on, apart from the language. So a worker holds
//! only caches, and one that is stuck can be ended and replaced.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::problem::Problem;
use crate::{
    Lang, annotation, bench, course, document, edit, export, form, frame, homework, opening, pane,
    race, sheet, source,
};

/// A request, with the type of its answer.
pub trait Query: Into<Request> {
    type Answer: Serialize + DeserializeOwned;
}

macro_rules! queries {
    ($($name:ident($query:ty) -> $answer:ty,)+) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum Request {
            $($name($query),)+
        }

        $(
            impl From<$query> for Request {
                fn from(query: $query) -> Self {
                    Self::$name(query)
                }
            }

            impl Query for $query {
                type Answer = $answer;
            }
        )+
    };
}

queries! {
    Speak(Speak) -> (),
    ReadLink(document::ReadLink) -> document::Document,
    Open(opening::Open) -> opening::Opened,
    Frames(frame::Frames) -> Vec<frame::Frame>,
    Apply(edit::Apply) -> opening::Opened,
    Export(export::Export) -> String,
    PlanSearch(crate::search::PlanSearch) -> crate::search::Plan,
    Search(crate::search::Search) -> crate::search::Slice,
    Starts(sheet::Starts) -> Vec<sheet::StartGroup>,
    Settings(form::Settings) -> form::Form,
    Faults(sheet::Faults) -> sheet::FaultMenu,
    Inspect(sheet::Inspect) -> Vec<sheet::Inspection>,
    Promises(sheet::Promises) -> Vec<sheet::PromiseDetail>,
    Causes(sheet::Causes) -> Vec<sheet::Cause>,
    Payable(sheet::Payable) -> Vec<crate::Entity>,
    FindEntities(sheet::FindEntities) -> Vec<crate::Entity>,
    Fidelity(sheet::Fidelity) -> Vec<(crate::Rich, Vec<crate::Rich>)>,
    ReadSource(source::ReadSource) -> source::Source,
    WriteSource(source::WriteSource) -> String,
    Files(source::Files) -> source::Program,
    Locate(source::Locate) -> Option<source::Position>,
    LineFaults(source::LineFaults) -> Vec<edit::Offer>,
    Examples(source::Examples) -> Vec<source::Example>,
    Console(pane::Console) -> pane::Dashboard,
    Client(pane::Client) -> pane::ClientControls,
    StartBench(bench::StartBench) -> document::Document,
    ShowBench(bench::ShowBench) -> bench::Bench,
    ChangeBench(bench::ChangeBench) -> opening::Opened,
    Measure(race::Measure) -> race::Score,
    CarryFaults(course::CarryFaults) -> String,
    Resume(course::Resume) -> Option<String>,
    Judge(course::Judge) -> course::Assessment,
    Trial(course::Trial) -> course::TrialOutcome,
    CheckCode(course::CheckCode) -> Option<course::CodeFailure>,
    OpenLesson(course::OpenLesson) -> course::Lesson,
    CheckLesson(course::CheckLesson) -> Vec<String>,
    Annotate(annotation::Annotate) -> annotation::FigureForm,
    SetHomework(homework::SetHomework) -> homework::HomeworkForm,
    TryTask(homework::TryTask) -> Result<crate::Rich, crate::Rich>,
    ReadTask(homework::ReadTask) -> Result<homework::Task, crate::Rich>,
    OpenSettings(homework::OpenSettings) -> Vec<form::Field>,
    FindAnswers(homework::FindAnswers) -> Vec<homework::Answer>,
    GradeAnswer(homework::GradeAnswer) -> homework::Grade,
    WriteGrades(homework::WriteGrades) -> String,
}

/// Gives a worker the text of a language, which the page downloads for it. It comes before
/// any other request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speak {
    pub lang: Lang,
    pub source: String,
}

/// A worker takes requests in order. For each it sends any amount of progress, and then one answer
/// or one refusal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The run that the request needs has simulated this many events so far.
    Progress(u64),
    /// The encoded [`Query::Answer`].
    Answer(Vec<u8>),
    Refusal(Problem),
}

pub fn encode<T: Serialize>(value: &T) -> Vec<u8> {
    postcard::to_allocvec(value).expect("view data has nothing that postcard refuses")
}

/// Decodes bytes that [`encode`] wrote in the same build.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("the page and its files are of one build")
}

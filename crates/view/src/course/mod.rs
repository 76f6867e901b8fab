//! The course as the build bakes it, and a learner's way through it.

mod allowed;
mod attempt;
mod exercise;
pub mod filter;
mod gap;
mod judging;
mod lesson;
mod map;
mod own;
mod progress;

pub use allowed::Allowed;
pub use attempt::{Attempt, AttemptStatus};
pub use exercise::{CheckCode, CodeFailure, Exercise};
pub use gap::{Gap, LineEdit};
pub use judging::{
    Assessment, CarryFaults, Judge, Judgement, LeverPosition, Resume, Trial, TrialOutcome,
};
pub use lesson::{
    Answer, Goal, Html, Lesson, LessonKind, LessonLink, LessonStep, Lever, LeverChoice, StepRun,
    Task,
};
pub use map::{Chapter, CourseMap, MapEntry};
pub use own::{CheckLesson, LessonSource, OpenLesson, own_address};
pub use progress::{Progress, ProgressError};

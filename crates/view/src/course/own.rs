//! A teacher's own lesson, which a worker compiles.

use serde::{Deserialize, Serialize};

use crate::address::Fragment;

/// The address of a lesson whose file is packed as a scenario's is.
pub fn own_address(packed: &str) -> Fragment {
    Fragment::default().with("lesson", "own").with("source", packed)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LessonSource {
    Packed(String),
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenLesson(pub LessonSource);

/// Asks for each claim of a lesson that the engine does not bear out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckLesson(pub LessonSource);

//! Running a document, and what the page gets back to put on the stage.

use serde::{Deserialize, Serialize};

use crate::document::{Document, Seek};
use crate::frame::Frame;
use crate::outline::Outline;
use crate::{Rich, Step};

/// Runs a document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Open {
    pub document: Document,
    pub seek: Seek,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    /// The document as it ran: after any edit, and with its variants and focus made valid.
    pub document: Document,
    pub outline: Outline,
    pub step: Step,
    /// The frames of `step` and of its neighbours.
    pub frames: Vec<Frame>,
    /// Something that the reader should know of the change, such as a fault that no longer applies.
    pub notice: Option<Rich>,
}

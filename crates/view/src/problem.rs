//! Why a text, a link or an edit was refused.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Rich;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub cause: Rich,
    pub place: Option<Place>,
}

/// Where a mistake is in a scenario's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub line: u32,
    pub column: u32,
    /// The mistake's bytes in the text.
    pub span: Range<u32>,
    /// The line before the mistake, the mistake, and the line after it.
    pub excerpt: [String; 3],
}

/// A key or a fault that has no effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    /// Identifies the warning while the text around it changes.
    pub key: String,
    pub line: Option<u32>,
    pub sentence: Rich,
}

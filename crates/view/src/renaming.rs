//! An author's names for the business, as they change the text of one language.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Renaming {
    /// Each built-in phrase, in lower case, and what stands for it. The first that fits is taken.
    pub phrases: Vec<(String, String)>,
    /// Whether the business sells no goods, so that a text that speaks of sales or units gives way
    /// to its `neutral.` version.
    pub is_neutral: bool,
}

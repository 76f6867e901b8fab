//! A scenario as data: typed settings with their defaults, lists of entries, variants and faults.
//!
//! The application declares its own settings, and reads and writes the files.

mod document;
pub mod duration;
pub mod fault;
mod part;
mod print;
mod refusal;
mod setting;
mod value;
pub mod variant;

pub use document::{Entry, List, Scenario};
pub use part::Part;
pub use print::{write_pairs, write_value};
pub use refusal::Refusal;
pub use setting::{Setting, Shape, Spec, Vocabulary};
pub use value::{Bilingual, FromValue, Value};

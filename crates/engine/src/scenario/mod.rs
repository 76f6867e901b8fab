//! The scenario language: its keys, and reading and writing it.

pub mod action;
pub mod common;
mod document;
pub mod duration;
pub mod fault;
pub mod figure;
mod names;
pub mod part;
mod problem;
mod read;
mod read_value;
mod setting;
mod syntax;
mod value;
pub mod variant;
mod write;

pub use document::{Entry, List, Scenario};
pub use part::{Part, Refusal};
pub use problem::{Place, Problem};
pub use read::read;
pub use setting::{Setting, Shape, Spec, Vocabulary};
pub use syntax::{MOST_BYTES, decode};
pub use value::{FromValue, Value};
pub use write::{write, write_value};

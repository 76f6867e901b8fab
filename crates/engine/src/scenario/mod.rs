//! The scenario language: its keys, and reading and writing it.

pub mod action;
pub mod common;
mod document;
pub mod duration;
pub mod fault;
pub mod figure;
mod idle;
mod names;
pub mod part;
mod problem;
mod read;
mod read_value;
mod remedy;
mod setting;
mod slips;
mod syntax;
mod value;
pub mod variant;
mod warning;
mod write;

pub use document::{Entry, List, Scenario};
pub use part::{Part, Refusal};
pub use problem::{Place, Problem};
pub use read::read;
pub use remedy::{Change, Remedy};
pub use setting::{Setting, Shape, Spec, Vocabulary};
pub use syntax::{MOST_BYTES, decode};
pub use value::{FromValue, Value};
pub use warning::{Reason, Warning, Warnings, warnings};
pub use write::{write, write_value};

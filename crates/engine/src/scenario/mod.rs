//! The scenario language: its keys, and reading and writing it.

pub mod action;
pub mod common;
mod document;
pub mod fault;
pub mod part;
mod setting;
mod value;

pub use document::{Entry, List, Scenario};
pub use part::{Part, Refusal};
pub use setting::{Setting, Shape, Spec, Vocabulary};
pub use value::{FromValue, Value};

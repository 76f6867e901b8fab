//! A deterministic simulator: time, nodes, messages, faults, the table of settings and the search.
//!
//! It knows no protocol, application, wall clock or human language. An application declares
//! its nodes in a [`kernel::Blueprint`], and steps the [`kernel::World`] that this builds.

pub mod action;
pub mod cast;
pub mod collections;
pub mod kernel;
pub mod key;
pub mod promise;
pub mod scenario;
pub mod search;
pub mod time;
pub mod trace;
pub mod view;

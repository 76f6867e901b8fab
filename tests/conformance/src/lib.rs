//! Compares the engine with the real systems.
//!
//! A [`Case`] is a scenario. A Java driver plays it on the real system and reports what it saw, in
//! the shape of the engine's report; that goes into a [`Recording`]. Comparing needs only the
//! recording, so the tests need no server.

mod case;
mod compare;
mod install;
mod java;
pub mod jvm;
mod record;
mod recording;
mod sandbox;
mod seeded;
mod sql_script;
mod system;

use std::path::{Path, PathBuf};

pub use case::Case;
pub use compare::differences;
pub use record::record;
pub use recording::Recording;
pub use system::System;

/// A path inside this crate.
pub fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

//! This folder as a crate, so that an installed `halfwheel` has the course with it.

/// The path below this folder and the text of each file of the course.
pub static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

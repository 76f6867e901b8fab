//! The address and the page, each following the other.

mod arrival;
mod opening;
mod writing;

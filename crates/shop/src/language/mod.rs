//! Scenario files: reading them, writing them, and saying what is wrong or idle in them.

mod idle;
mod names;
mod problem;
mod read;
mod read_value;
mod remedy;
mod slips;
mod syntax;
mod warning;
mod write;

pub use names::{find as find_name, same as same_name};
pub use problem::{Place, Problem};
pub use read::{amend, lines_of_code, read, read_with_code};
pub use read_value::parse_value;
pub use remedy::{Change, Remedy};
pub use syntax::{MAX_BYTES, decode, is_toml};
pub use warning::{Reason, Warning, Warnings, warnings};
pub use write::write;

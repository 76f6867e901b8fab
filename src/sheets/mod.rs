//! The bodies of the sheets.

mod body;
mod find;

pub use body::SheetBody;

//! The bodies of the sheets.

mod body;

pub use body::SheetBody;

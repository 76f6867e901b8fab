//! What is around every page: the header, the dialog and the notices.

mod bug_report;
mod double_tap;
mod header;
mod lifecycle;
mod notice;
mod progress;
mod sheet_dialog;
mod site;

pub use site::Site;

//! Turns a run into steps, sentences and findings, and an edit into new scenario text. What it
//! makes is `halfwheel_view` data, and none of it is markup.

pub mod annotating;
pub mod apply;
pub mod backlog;
pub mod bench;
pub mod examples;
pub mod exercise;
pub mod export;
pub mod fault_list;
pub mod find;
pub mod form;
pub mod frame;
pub mod homework;
pub mod labels;
pub mod lesson;
pub mod localizer;
pub mod machines;
pub mod opening;
pub mod outline;
pub mod panes;
pub mod patch;
pub mod problem;
pub mod promises;
pub mod race;
pub mod search;
pub mod session;
pub mod sheets;
pub mod source;
pub mod starts;
pub mod story;
pub mod timer;
pub mod warnings;
pub mod wording;

pub use localizer::Localizer;
pub use session::Session;

//! Turns a run into beats, sentences and shapes. It knows no UI framework: the page and every
//! export use the same strings of escaped SVG and HTML.

pub mod backlog;
pub mod controls;
pub mod course;
pub mod diagram;
pub mod export;
pub mod labels;
pub mod localizer;
pub mod markup;
pub mod screen;
pub mod search;
pub mod session;
pub mod starts;
pub mod story;
pub mod timer;
pub mod timer_bench;
pub mod warnings;
pub mod words;

pub use localizer::Localizer;
pub use words::{Lang, Words};

//! What stands beside the figure on request.

mod backlog_plot;
mod client;
mod code;
mod console;

pub use client::KafkaClient;
pub use code::CodePane;
pub use console::ConsolePane;

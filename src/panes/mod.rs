//! What stands beside the figure on request.

mod backlog_plot;
mod client;
mod console;

pub use client::KafkaClient;
pub use console::ConsolePane;

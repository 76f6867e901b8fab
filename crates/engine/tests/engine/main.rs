//! The engine from the outside: scenarios go in as text, and reports come out.

mod kafka;
mod timers;

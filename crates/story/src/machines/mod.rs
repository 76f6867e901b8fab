//! A run's nodes as the machines of the stage, and what each holds at a moment.

mod cast;
mod heads;
mod items;
mod relevance;
mod rollback;
mod stores;

pub use cast::{describe, lookup, system_of};
pub use heads::{state, status};
pub use rollback::strike_out_rollbacks;
pub use stores::whole;

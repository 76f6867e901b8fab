//! A run's nodes as the machines of the stage, and what each holds at a moment.

mod cast;
mod chosen;
mod heads;
mod items;
mod relevance;
mod rollback;
mod stores;

pub use cast::{Store, describe, lookup, stores, system_of};
pub use chosen::{names_store, store_name};
pub use heads::{state, status};
pub use rollback::strike_out_rollbacks;
pub use stores::whole;

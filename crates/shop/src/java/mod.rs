//! Runs the shop's Java, built-in or a reader's, as steps of a routine.
//!
//! A thread runs until it calls a [`Native`] method that has to wait. That call is the routine's
//! next step, so faults, rewind and search treat it as they do any other.

pub mod built_in;
mod call;
mod cells;
mod host;
mod jobs;
mod native;
mod observer;
mod order_ids;
mod runner;
mod runtime;
pub mod tables;
mod thread_state;

pub use call::Call;
pub use cells::{are_equal, cell_of};
pub use host::Inspection;
pub use native::{Context, Native, Start, nothing, reply};
pub use observer::{Observer, judge};
pub use order_ids::{message_id, number_of_order, order_in_key, order_of_number};
pub use runner::{enter, spawn, take_outcome, wake_parked};
pub use runtime::Runtime;
pub use thread_state::{Transaction, TransactionFailure};

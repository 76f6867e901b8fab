//! What the shop's services share: its tables, an order's plan and local transaction, and the facts
//! that they report to the checker.

mod builder;
pub mod facts;
pub mod feed;
pub mod local;
mod message;
mod names;
mod plan;
pub mod tables;
pub mod worklist;

pub use builder::Shop;
pub use message::{Outgoing, message_to_send, order_message, tag_of};
pub use names::FaultNames;
pub use plan::{OrderPlan, Payment};

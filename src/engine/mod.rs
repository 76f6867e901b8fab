//! The page's end of a worker.

mod channel;
mod queue;

pub use queue::{Activity, Engine, Host, cancelled, is_cancelled};

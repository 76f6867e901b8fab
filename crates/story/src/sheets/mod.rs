//! What the page's sheets list.

mod faults;
mod fidelity;
mod machine;
mod orders;
mod promises;
mod starts;

pub use faults::fault_menu;
pub use fidelity::fidelity;
pub use machine::inspect;
pub use orders::{find_entities, payable};
pub use promises::{causes, promises};
pub use starts::start_menu;

//! A machine's stored state in full, as the machine sheet and the panes set it.

mod aligned_log;
mod cell;
mod countdown;
mod lane;
mod store;
mod table;
mod timer;
mod timer_figure;
mod value;

pub use cell::StoredCell;
pub use store::StorePanel;
pub use table::StoredTable;

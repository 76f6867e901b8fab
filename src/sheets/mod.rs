//! The bodies of the sheets.

mod body;
mod breaking;
mod causes;
mod examples;
mod faults_in_force;
mod fidelity;
mod field;
mod find;
mod follow;
mod hand_in;
mod keys;
mod legend;
mod machine;
mod offers;
mod order_buttons;
mod pay;
mod promises;
mod settings;
mod share;
mod starts;
mod task;
mod teach;

pub use body::SheetBody;
pub use field::FieldRow;
pub use settings::Fields;

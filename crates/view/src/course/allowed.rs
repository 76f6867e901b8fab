//! Which of the stage's controls a step of a lesson offers.

use serde::{Deserialize, Serialize};

use crate::edit::{Edit, FaultKind};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Allowed {
    /// The kinds of fault that may be added. With none, no fault may be removed either.
    pub faults: Vec<FaultKind>,
    /// Whether orders may be placed and paid for.
    pub orders: bool,
    pub tasks: bool,
    /// Whether the Kafka client may be used.
    pub calls: bool,
    /// Whether an operator's actions, such as a replay, are offered.
    pub actions: bool,
}

impl Allowed {
    /// Whether the stage should offer this edit.
    pub fn permits(&self, edit: &Edit) -> bool {
        match edit {
            Edit::Inject { kind, .. } | Edit::InjectOnMachines { kind, .. } => {
                self.faults.contains(kind)
            }
            Edit::Remove { .. } => !self.faults.is_empty(),
            Edit::PlaceOrder | Edit::Pay(_) => self.orders,
            Edit::AddTask { .. } => self.tasks,
            Edit::Operate { .. } => self.actions,
            _ => true,
        }
    }
}

//! An operator's commands.

use crate::cast::EntityId;

/// An operator's command. Every node gets each action as an input, and acts on those that concern
/// it.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Action {
    pub name: &'static str,
    /// The entity to act on. `None` means every entity that the action can apply to.
    pub entity: Option<EntityId>,
    /// How many instances are to run, for an action that scales a service.
    pub instances: Option<u32>,
}

impl Action {
    pub fn new(name: &'static str) -> Self {
        Self { name, entity: None, instances: None }
    }

    pub fn on(name: &'static str, entity: EntityId) -> Self {
        Self { entity: Some(entity), ..Self::new(name) }
    }

    pub fn covers(&self, entity: EntityId) -> bool {
        self.entity.is_none_or(|named| named == entity)
    }
}

//! A scene while it is drawn, with what a movement needs to know of its shapes.

use halfwheel_view::head::TIMER_SECTION;
use halfwheel_view::{MachineId, Millis};

use super::layout::Layout;
use crate::scene::{Scene, Shape};

pub struct Canvas<'a> {
    pub layout: &'a Layout<'a>,
    pub scene: Scene,
    /// What each shape belongs to.
    pub owners: Vec<Owner>,
    /// What the shapes that are added now belong to.
    pub owner: Owner,
    /// The simulated time of the shapes that are added now.
    pub now: Millis,
    /// The heights of the current row's arrow, and of the `SELECT` above it.
    pub arrow_y: Option<f32>,
    pub lookup_y: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Diagram,
    /// A machine, and the key of one of its sections or else an empty string.
    Machine(MachineId, String),
}

impl<'a> Canvas<'a> {
    pub fn new(layout: &'a Layout<'a>, at: Millis) -> Self {
        let scene =
            Scene { width: layout.stage.width, height: layout.height, at, ..Scene::default() };
        Self {
            layout,
            scene,
            owners: Vec::new(),
            owner: Owner::Diagram,
            now: at,
            arrow_y: None,
            lookup_y: None,
        }
    }

    /// Adds a shape. Its key need only be unique within its owner.
    pub fn add(&mut self, mut shape: Shape) {
        if let Owner::Machine(machine, section) = &self.owner {
            let id = &self.layout.stage.machines()[*machine as usize].id;
            shape.key = format!("{id}/{section}/{}", shape.key);
        }
        self.scene.shapes.push(shape);
        self.owners.push(self.owner.clone());
    }
}

impl Owner {
    pub fn is_timer(&self) -> bool {
        matches!(self, Self::Machine(_, section) if section == TIMER_SECTION)
    }

    pub fn machine(&self) -> Option<MachineId> {
        match self {
            Self::Diagram => None,
            Self::Machine(machine, _) => Some(*machine),
        }
    }
}

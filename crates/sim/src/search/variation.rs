//! Inputs that a search may add beside faults. Without them a promise could hold only because
//! nothing tested it.

use crate::cast::EntityId;
use crate::kernel::World;
use crate::time::Millis;

/// A kind of input, named by the application.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputKind(pub &'static str);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AddedInput {
    pub kind: InputKind,
    pub entity: EntityId,
    pub at: Millis,
}

/// How thoroughly faults are added to a workload.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Depth {
    /// One fault, at the listed lengths.
    ListedLengths,
    /// One fault, at every instant and length.
    OneFault,
    /// One fault at every instant and length, and the rounds with more faults.
    AllRounds,
}

/// A scenario with one more input, whose instant is for the search to choose.
pub trait Variation: Send + Sync {
    fn kind(&self) -> InputKind;

    /// The entity that the input is about.
    fn entity(&self) -> EntityId;

    /// The input is tried until the scenario's own run ends, or until this instant if it is later.
    fn last_instant(&self) -> Millis;

    /// The world with the input at this instant, and all that was added to make it.
    fn world_with_input_at(&self, at: Millis) -> (World, Vec<AddedInput>);

    /// Whether the input took effect in a run that has ended.
    fn was_accepted(&self, world: &World) -> bool;

    /// Whether [`Self::choose_instants`] needs every accepted instant that was tried, and not only
    /// those that gave a new order of events.
    fn needs_every_instant(&self) -> bool;

    /// The instants at which to combine the input with faults. `accepted` is sorted and not empty.
    fn choose_instants(&self, accepted: &[Millis]) -> Vec<(Millis, Depth)>;
}

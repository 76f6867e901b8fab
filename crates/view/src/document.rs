//! What the reader has open. The page owns it, and each request to the worker carries it.

use serde::{Deserialize, Serialize};

use crate::{EventId, Millis, Step};

/// A scenario's text, and how much of its run is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub text: String,
    pub origin: Origin,
    pub variant: u32,
    /// A second variant, which plays beside the first.
    pub beside: Option<u32>,
    pub focus: Focus,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// The starting point with this id, unchanged.
    Start(String),
    /// A lesson's or a page's own scenario, unchanged, with its title. The page's address is enough
    /// to find it again.
    Provided(String),
    #[default]
    Own,
}

/// Which events become steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Focus {
    pub follow: Follow,
    /// The steps, by their first event, whose details and repeats are shown.
    pub unfolded: Vec<EventId>,
    pub everything: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Follow {
    /// Every order of a small shop, and the most interesting order of a large one.
    #[default]
    Automatic,
    All,
    /// The order with this label.
    One(String),
}

/// A place in a story that is not known until the scenario has run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seek {
    /// This step, or the last if the story is shorter.
    Step(Step),
    /// The first step that is not before this instant.
    At(Millis),
    /// The step that shows this event of the first side, or that it is folded into.
    Event(EventId),
}

/// Reads the scenario that a fragment names by `s`, `t` or `start`. It runs nothing, and a text
/// with a mistake in it is returned all the same, to be fixed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadLink {
    pub fragment: String,
}

//! Promises: the properties that a design must keep whatever fails, and how each stands in a run.

use std::hash::{Hash, Hasher};

use crate::cast::{EntityId, Role};
use crate::time::Millis;

/// A property that an application declares and its [`crate::kernel::Checker`] decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Promise {
    position: u8,
    name: &'static str,
}

impl Promise {
    /// A search keeps sets of promises as 16 bits.
    const MAX_POSITION: u8 = 15;

    /// Each promise of an application needs a position of its own, by which they are sorted.
    pub const fn new(position: u8, name: &'static str) -> Self {
        assert!(position <= Self::MAX_POSITION);
        Self { position, name }
    }

    pub fn position(self) -> u8 {
        self.position
    }

    pub fn name(self) -> &'static str {
        self.name
    }
}

impl Hash for Promise {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.position.hash(hasher);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Breach {
    pub promise: Promise,
    pub entity: Option<EntityId>,
    /// The service that broke the promise, where several make it.
    pub service: Option<Role>,
    pub at: Millis,
}

impl Breach {
    /// Whether two breaches differ at most in their times.
    pub fn is_repeat_of(&self, other: &Self) -> bool {
        (self.promise, self.entity, self.service) == (other.promise, other.entity, other.service)
    }
}

/// How a promise stands at some moment, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Nothing in the run could have broken the promise.
    Untested,
    Holds,
    /// The promise is kept only because a person has been asked to step in.
    Parked,
    /// The promise would be broken if the run ended now.
    Waiting,
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    pub promise: Promise,
    pub entity: Option<EntityId>,
    /// The service that the finding is about, where several make the promise.
    pub service: Option<Role>,
    pub standing: Standing,
}

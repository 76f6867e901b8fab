//! The names of the messages and steps that faults can target in one part of the application.

use halfwheel_sim::cast::Role;
use halfwheel_sim::kernel::Routine;

pub struct FaultNames {
    pub messages: &'static [&'static str],
    /// The routines that have steps for a fault to name, each with the role that runs it.
    pub routines: &'static [(Role, &'static Routine)],
    /// The steps that the marks of the built-in Java name, each with the role that takes it.
    pub java_steps: &'static [(Role, &'static [&'static str])],
}

impl FaultNames {
    pub const NONE: Self = Self { messages: &[], routines: &[], java_steps: &[] };
}

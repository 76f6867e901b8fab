//! Timer data structures.

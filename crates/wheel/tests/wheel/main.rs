//! The four timers against the real ones, against naive ones, and at their edges.

mod edges;
mod properties;
mod recordings;
mod script;

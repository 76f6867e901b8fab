//! Lays out a story as scenes, moves between them, and writes them to files. It knows no UI
//! framework and no engine, so the page and every export draw the same shapes.

pub mod export;
pub mod geometry;
pub mod markup;
pub mod motion;
pub mod scene;
pub mod stage;
pub mod timer;

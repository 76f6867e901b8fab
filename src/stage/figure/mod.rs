//! One side's figure: the shapes of its motion, and buttons over the places that can be pressed.

mod canvas;
mod drawing;
mod gestures;
mod hotspots;
mod row_menu;
mod shape;

pub use canvas::Figure;

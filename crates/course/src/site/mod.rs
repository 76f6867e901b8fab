//! The course as the page loads it, in one language: the map, and each lesson.

mod goal;
mod lesson;
mod map;

pub(crate) use lesson::alone;
pub use lesson::lesson;
pub use map::map;

//! The site's pages, apart from the playground, which is the stage alone.

mod compare;
mod course;
mod timers;

pub use compare::ComparePage;
pub use course::CoursePage;
pub use timers::TimersPage;

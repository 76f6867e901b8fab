//! The site's pages, apart from the playground, which is the stage alone.

mod compare;
mod course;
mod homework;
mod timers;

pub use compare::ComparePage;
pub use course::CoursePage;
pub use homework::{GradePage, HomeworkPage};
pub use timers::TimersPage;

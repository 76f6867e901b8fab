//! Homework: the page on which a student does a task, and the one on which a class is graded.

mod class;
mod grade_page;
mod grade_table;
mod student_page;
mod task;
mod verdict;

pub use grade_page::GradePage;
pub use student_page::HomeworkPage;

//! The course: folders of Markdown and scenarios, as `docs/lessons.md` describes them.
//! This crate runs at build time and in the command. None of it reaches the page.

pub mod check;
mod files;
mod lesson;
mod plan;
mod prose;
pub mod site;

use anyhow::{Result, ensure};
pub use files::Files;
use halfwheel_text::Lang;
pub use halfwheel_view::course::{LessonKind, Task};
pub use lesson::{Lesson, ResolvedStep};
pub use prose::{Passage, Prose, QuizAnswer, Section};

pub struct Course {
    pub chapters: Vec<Chapter>,
}

pub struct Chapter {
    pub id: String,
    pub prose: PerLanguage<Prose>,
    pub lessons: Vec<Lesson>,
}

/// A value for each language.
pub struct PerLanguage<T>([T; 2]);

impl<T> PerLanguage<T> {
    fn try_new(mut make: impl FnMut(Lang) -> Result<T>) -> Result<Self> {
        Ok(Self([make(Lang::En)?, make(Lang::Zh)?]))
    }

    pub fn get(&self, lang: Lang) -> &T {
        &self.0[lang as usize]
    }
}

impl Course {
    /// Reads the course, and refuses what is malformed. [`check`] tests whether it is true.
    pub fn read(files: &Files) -> Result<Self> {
        let mut chapters = Vec::new();
        for (folder, id) in files.folders("")? {
            let lessons = files
                .folders(&folder)?
                .into_iter()
                .map(|(folder, id)| Lesson::read(files, folder, id));
            chapters.push(Chapter {
                id,
                prose: Prose::read(files, &folder)?,
                lessons: lessons.collect::<Result<_>>()?,
            });
        }
        let course = Self { chapters };
        for lesson in course.lessons() {
            let namesakes = course.lessons().filter(|other| other.id == lesson.id).count();
            ensure!(namesakes == 1, "{}: another folder has the id `{}`", lesson.folder, lesson.id);
        }
        Ok(course)
    }

    /// Lists the lessons of every kind, in order.
    pub fn lessons(&self) -> impl Iterator<Item = &Lesson> {
        self.chapters.iter().flat_map(|chapter| &chapter.lessons)
    }

    pub fn find(&self, id: &str) -> Option<&Lesson> {
        self.lessons().find(|lesson| lesson.id == id)
    }
}

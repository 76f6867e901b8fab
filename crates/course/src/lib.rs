//! The course: folders of Markdown and scenarios, as `docs/lessons.md` describes them.
//! The build and the command read the whole course, and a worker reads a teacher's own lesson.

pub mod check;
mod files;
mod lesson;
pub mod own;
pub mod site;

use anyhow::{Context, Error, Result, ensure};
pub use files::Files;
pub use halfwheel_prose::{Passage, Prose, QuizAnswer, Section};
use halfwheel_text::{Lang, Words};
pub use halfwheel_view::course::{LessonKind, Task};
pub use lesson::{Lesson, ResolvedStep};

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

fn read_prose(files: &Files, folder: &str, words: &Words) -> Result<PerLanguage<Prose>> {
    PerLanguage::try_new(|lang| {
        let path = format!("{folder}{}.md", lang.code());
        Prose::parse(files.text(&path)?)
            .map_err(|mistake| Error::msg(mistake.tell(words)))
            .context(path)
    })
}

impl Course {
    /// Reads the course, and refuses what is malformed. [`check`] tests whether it is true.
    /// Mistakes are told in `words`.
    pub fn read(files: &Files, words: &Words) -> Result<Self> {
        let mut chapters = Vec::new();
        for (folder, id) in files.folders("")? {
            let lessons = files
                .folders(&folder)?
                .into_iter()
                .map(|(folder, id)| Lesson::read(files, folder, id, words));
            chapters.push(Chapter {
                id,
                prose: read_prose(files, &folder, words)?,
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

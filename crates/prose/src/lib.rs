//! Parses a lesson's Markdown and its `lesson.toml` into plain data. It needs no engine, so in the
//! page it is in the compiler's module, which only a teacher's own lesson has to wait for.

mod markdown;
mod passage;
pub mod plan;

use halfwheel_text::Words;
pub use markdown::{Prose, QuizAnswer, Section};
pub use passage::Passage;
use plan::LessonPlan;
use serde::{Deserialize, Serialize};

/// Why a text cannot be parsed: a text key, and the value of its one placeholder.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mistake {
    key: String,
    detail: String,
}

impl Mistake {
    fn new(key: &str, detail: impl Into<String>) -> Self {
        Self { key: key.into(), detail: detail.into() }
    }

    pub fn tell(&self, words: &Words) -> String {
        words.rich(&self.key, &[("detail", &self.detail)]).with_backticks()
    }
}

/// A whole lesson in one Markdown file, whose other files are in code fences.
#[derive(Serialize, Deserialize)]
pub struct LessonFile {
    pub prose: Prose,
    pub plan: LessonPlan,
    /// The text of each scenario, by its file's name without `.toml`, or by the id of its step.
    pub scenarios: Vec<(String, String)>,
}

impl LessonFile {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let (prose, mut files) = Prose::parse_with_files(text.trim_start_matches('\u{feff}'))?;
        let written =
            files.extract_if(.., |file| !file.is_of_a_step && file.name == "lesson").next();
        let mut plan = LessonPlan::parse(&written.map(|file| file.text).unwrap_or_default())?;
        for (index, file) in files.iter().enumerate() {
            if files[..index].iter().any(|earlier| earlier.name == file.name) {
                return Err(Mistake::new("lesson.same-file", &file.name));
            }
            if file.is_of_a_step {
                plan.step
                    .entry(file.name.clone())
                    .or_default()
                    .scenario
                    .get_or_insert(file.name.clone());
            }
        }
        for section in prose.sections.iter().filter(|section| !section.answers.is_empty()) {
            let step = plan.step.entry(section.id.clone()).or_default();
            step.task.get_or_insert(halfwheel_view::course::Task::Predict);
        }
        let scenarios = files.into_iter().map(|file| (file.name, file.text)).collect();
        Ok(Self { prose, plan, scenarios })
    }
}

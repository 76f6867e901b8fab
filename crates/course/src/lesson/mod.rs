//! One folder: a lesson, an exercise, a challenge, a symptom or a page of cards.

pub(crate) mod exercise;
mod step;

use anyhow::{Context, Error, Result, bail, ensure};
use halfwheel_prose::plan::{self, LessonPlan};
use halfwheel_shop::language::{self, Problem};
use halfwheel_sim::scenario::Scenario;
use halfwheel_story::problem::cause;
use halfwheel_story::starts;
use halfwheel_text::{Lang, Words};
pub use step::ResolvedStep;

use crate::{Files, LessonKind, PerLanguage, Prose, Section, read_prose};

pub struct Lesson {
    pub id: String,
    /// The lesson's path below the course's folder, ending in `/`.
    pub folder: String,
    pub kind: LessonKind,
    pub minutes: u32,
    pub is_on_short_path: bool,
    pub prose: PerLanguage<Prose>,
    /// There is one step for each section of the prose.
    pub steps: Vec<ResolvedStep>,
    /// The lesson's scenario files, by name without `.toml`.
    pub scenarios: Vec<(String, Scenario)>,
    /// The language in which the lesson's mistakes are told.
    words: Words,
}

impl Lesson {
    pub(crate) fn read(files: &Files, folder: String, id: String, words: &Words) -> Result<Self> {
        let path = format!("{folder}{}", plan::FILE);
        let plan = LessonPlan::parse(files.text(&path)?)
            .map_err(|mistake| Error::msg(mistake.tell(words)));
        let plan = plan.context(folder.clone())?;
        let prose = read_prose(files, &folder, words)?;
        same_steps(&prose).context(folder.clone())?;
        let mut scenarios = Vec::new();
        let names = files.below(&folder).filter(|name| *name != plan::FILE);
        for name in names.filter_map(|name| name.strip_suffix(".toml")) {
            scenarios.push((name.into(), files.text(&format!("{folder}{name}.toml"))?.into()));
        }
        Self::new(id, folder, prose, plan, scenarios, words)
    }

    /// Reads the scenarios, and looks up what each step names.
    pub(crate) fn new(
        id: String,
        folder: String,
        prose: PerLanguage<Prose>,
        mut plan: LessonPlan,
        scenarios: Vec<(String, String)>,
        words: &Words,
    ) -> Result<Self> {
        let mut lesson = Self {
            id,
            folder,
            kind: plan.kind,
            minutes: plan.minutes,
            is_on_short_path: plan.short_path,
            prose,
            steps: Vec::new(),
            scenarios: Vec::new(),
            words: words.clone(),
        };
        for (name, text) in scenarios {
            let scenario = lesson.checked(language::read(&text));
            let scenario = scenario.with_context(|| format!("{}{name}.toml", lesson.folder))?;
            lesson.scenarios.push((name, scenario));
        }
        for section in &lesson.prose.get(Lang::En).sections {
            let step = ResolvedStep::new(
                &lesson,
                section,
                plan.step.remove(&section.id).unwrap_or_default(),
            );
            lesson.steps.push(step.with_context(|| format!("{}#{}", lesson.folder, section.id))?);
        }
        match plan.step.keys().next() {
            Some(id) => Err(lesson.mistake("lesson.no-heading", &[("id", id)]).context(format!(
                "{}{}",
                lesson.folder,
                plan::FILE
            ))),
            None => Ok(lesson),
        }
    }

    pub(crate) fn words(&self) -> &Words {
        &self.words
    }

    pub(crate) fn mistake(&self, key: &str, args: &[(&str, &str)]) -> Error {
        Error::msg(self.words.rich(key, args).with_backticks())
    }

    pub(crate) fn require(&self, is_so: bool, key: &str) -> Result<()> {
        if is_so { Ok(()) } else { Err(self.mistake(key, &[])) }
    }

    /// Puts a scenario's problem into words, with the line that has it.
    pub(crate) fn checked<T>(&self, read: Result<T, Problem>) -> Result<T> {
        read.map_err(|problem| {
            let cause = cause(&self.words, &problem).with_backticks();
            match &problem.place {
                Some(place) => {
                    self.mistake("lesson.at", &[("cause", &cause), ("line", &place.excerpt)])
                }
                None => Error::msg(cause),
            }
        })
    }

    /// Loads a scenario and applies its variant. `name` is a file of this folder or `start:<id>`,
    /// with `/<variant>` if it has variants.
    pub fn scenario(&self, name: &str) -> Result<Scenario> {
        let (file, variant) =
            name.split_once('/').map_or((name, None), |(file, variant)| (file, Some(variant)));
        let document = match file.strip_prefix("start:") {
            Some(id) => starts::find(id)
                .map(|start| self.checked(language::read(start.text)))
                .transpose()?,
            None => {
                self.scenarios.iter().find(|(known, _)| known == file).map(|found| found.1.clone())
            }
        };
        let document =
            document.ok_or_else(|| self.mistake("lesson.no-scenario", &[("name", file)]))?;
        let names = document.variants();
        let index = variant
            .map_or(Some(usize::MAX), |variant| names.iter().position(|known| known == variant));
        let unknown =
            || self.mistake("lesson.no-variant", &[("name", file), ("names", &names.join(", "))]);
        Ok(document.with_variant(index.ok_or_else(unknown)?))
    }

    pub fn title(&self, lang: Lang) -> String {
        self.prose.get(lang).title.plain.clone()
    }
}

fn same_steps(prose: &PerLanguage<Prose>) -> Result<()> {
    let [english, chinese] = Lang::ALL.map(|lang| &prose.get(lang).sections);
    let ids = |sections: &[Section]| {
        sections.iter().map(|section| section.id.clone()).collect::<Vec<_>>()
    };
    ensure!(
        ids(english) == ids(chinese),
        "en.md has the steps {:?}, but zh.md has {:?}",
        ids(english),
        ids(chinese)
    );
    let shape = |section: &Section| {
        let marks: Vec<bool> = section.answers.iter().map(|answer| answer.is_right).collect();
        (marks, section.hints.len(), section.after.is_some())
    };
    match english.iter().zip(chinese).find(|(one, other)| shape(one) != shape(other)) {
        Some((section, _)) => {
            bail!("step `{}` has other answers, hints or `---` in zh.md than in en.md", section.id)
        }
        None => Ok(()),
    }
}

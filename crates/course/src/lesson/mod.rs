//! One folder: a lesson, a challenge, a symptom or a page of cards.

mod step;

use anyhow::{Context, Result, anyhow, bail, ensure};
use halfwheel_shop::language;
use halfwheel_sim::scenario::Scenario;
use halfwheel_story::problem::cause;
use halfwheel_story::starts;
use halfwheel_text::{Lang, Words};
pub use step::ResolvedStep;

use crate::plan::LessonPlan;
use crate::{Files, LessonKind, PerLanguage, Prose, Section, plan};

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
}

impl Lesson {
    pub(crate) fn read(files: &Files, folder: String, id: String) -> Result<Self> {
        let path = format!("{folder}{}", plan::FILE);
        let mut plan: LessonPlan = toml::from_str(files.text(&path)?).context(path.clone())?;
        let prose = Prose::read(files, &folder)?;
        same_steps(&prose).context(folder.clone())?;

        let mut scenarios = Vec::new();
        for name in files
            .below(&folder)
            .filter(|name| *name != plan::FILE)
            .filter_map(|name| name.strip_suffix(".toml"))
        {
            let path = format!("{folder}{name}.toml");
            scenarios.push((name.into(), read_scenario(files.text(&path)?).context(path)?));
        }
        let kind = plan.kind;
        let minutes = plan.minutes;
        let is_on_short_path = plan.short_path;
        let mut lesson = Self {
            id,
            folder,
            kind,
            minutes,
            is_on_short_path,
            prose,
            steps: Vec::new(),
            scenarios,
        };
        for section in &lesson.prose.get(Lang::En).sections {
            let step = ResolvedStep::new(
                &lesson,
                section,
                plan.step.remove(&section.id).unwrap_or_default(),
            );
            lesson.steps.push(step.with_context(|| format!("{path}, step `{}`", section.id))?);
        }
        if let Some(id) = plan.step.keys().next() {
            bail!("{path}: no heading has the id `{id}`");
        }
        Ok(lesson)
    }

    /// Loads a scenario and applies its variant. `name` is a file of this folder or `start:<id>`,
    /// with `/<variant>` if it has variants.
    pub fn scenario(&self, name: &str) -> Result<Scenario> {
        let (file, variant) =
            name.split_once('/').map_or((name, None), |(file, variant)| (file, Some(variant)));
        let document = match file.strip_prefix("start:") {
            Some(id) => read_scenario(
                starts::find(id).with_context(|| format!("there is no start `{id}`"))?.text,
            )?,
            None => {
                let found = self.scenarios.iter().find(|(known, _)| known == file);
                found.with_context(|| format!("there is no file {file}.toml"))?.1.clone()
            }
        };
        let names = document.variants();
        let index = variant
            .map_or(Some(usize::MAX), |variant| names.iter().position(|known| known == variant));
        Ok(document.with_variant(
            index.with_context(|| format!("`{file}` has only the variants {names:?}"))?,
        ))
    }

    pub fn title(&self, lang: Lang) -> String {
        self.prose.get(lang).title.plain()
    }
}

pub(crate) fn read_scenario(text: &str) -> Result<Scenario> {
    language::read(text).map_err(|problem| {
        let place = problem
            .place
            .as_ref()
            .map(|place| format!(" At: {}", place.excerpt))
            .unwrap_or_default();
        anyhow!("{}{place}", cause(&Words::built_in(Lang::En), &problem).with_backticks())
    })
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

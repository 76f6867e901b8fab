//! What a learner has done, in the form that is stored and exported: a heading, and then a mark on
//! each line.

use std::fmt;

use halfwheel_shop::language::Problem;

const HEADING: &str = "halfwheel-progress ";
const FORMAT: &str = "1";

/// `lesson/step` is a step done, `lesson` a lesson finished, and `lesson+par` a challenge met at
/// par. Marks of lessons that this site lacks are kept, so nothing is lost on the way through an
/// older one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LearnerProgress {
    marks: Vec<String>,
}

impl LearnerProgress {
    pub const MAX_BYTES: usize = 1 << 16;

    pub fn read(text: &str) -> Result<Self, Problem> {
        let mut lines = text
            .trim_start_matches('\u{feff}')
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let format = lines.next().and_then(|line| line.strip_prefix(HEADING));
        if format.is_some_and(|format| format != FORMAT) {
            return Err(Problem::new("course.progress.newer"));
        }
        let is_mark = |line: &str| {
            line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-/+".contains(&byte))
        };
        if format.is_none() || text.len() > Self::MAX_BYTES || !lines.clone().all(is_mark) {
            return Err(Problem::new("course.progress.unreadable"));
        }
        Ok(Self { marks: lines.map(String::from).collect() })
    }

    pub fn has(&self, mark: &str) -> bool {
        self.marks.iter().any(|known| known == mark)
    }

    pub fn add(&mut self, mark: String) {
        if !self.has(&mark) {
            self.marks.push(mark);
        }
    }

    pub fn merge(&mut self, other: Self) {
        for mark in other.marks {
            self.add(mark);
        }
    }

    /// Shows each element of a baked page that has `data-mark="…" hidden` and a mark that has been
    /// earned.
    pub fn show_in(&self, page: &str) -> String {
        self.marks.iter().fold(page.into(), |page: String, mark| {
            page.replace(&format!(r#" data-mark="{mark}" hidden"#), "")
        })
    }
}

impl fmt::Display for LearnerProgress {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{HEADING}{FORMAT}")?;
        self.marks.iter().try_for_each(|mark| writeln!(formatter, "{mark}"))
    }
}

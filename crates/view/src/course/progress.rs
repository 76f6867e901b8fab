//! What a learner has done, in the form that is stored and exported: a heading, and then a mark on
//! each line.

use std::collections::HashSet;
use std::fmt;

use super::{CourseMap, Lesson};

const HEADING: &str = "halfwheel-progress ";
const FORMAT: &str = "1";

/// `lesson/step` is a step done, `lesson` a lesson finished, and `lesson+par` a challenge met at
/// par. Marks of lessons that this site lacks are kept, so nothing is lost on the way through an
/// older one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    marks: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProgressError {
    /// The heading names a later format.
    Newer,
    TooLarge,
    Unreadable,
}

impl Progress {
    /// The limit on a file, and on the result of importing one. The whole course takes a few KB.
    pub const MAX_BYTES: usize = 1 << 18;

    pub fn read(text: &str) -> Result<Self, ProgressError> {
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let mut lines = lines.filter(|line| !line.is_empty());
        match lines.next().and_then(|line| line.strip_prefix(HEADING)) {
            Some(FORMAT) => {}
            Some(_) => return Err(ProgressError::Newer),
            None => return Err(ProgressError::Unreadable),
        }
        let is_mark = |line: &str| {
            line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-/+".contains(&byte))
        };
        if !lines.clone().all(is_mark) {
            return Err(ProgressError::Unreadable);
        }
        Ok(Self { marks: lines.map(String::from).collect() })
    }

    pub fn has_finished(&self, lesson_id: &str) -> bool {
        self.has(lesson_id)
    }

    pub fn has_par(&self, lesson_id: &str) -> bool {
        self.has(&par_mark(lesson_id))
    }

    pub fn has_done(&self, lesson: &Lesson, step: usize) -> bool {
        self.has(&step_mark(lesson, step))
    }

    pub fn first_undone(&self, lesson: &Lesson) -> Option<usize> {
        (0..lesson.steps.len()).find(|step| !self.has_done(lesson, *step))
    }

    /// Marks a step as done, and its lesson too if no other step is left.
    pub fn add_step(&mut self, lesson: &Lesson, step: usize) {
        self.add(step_mark(lesson, step));
        if self.first_undone(lesson).is_none() {
            self.add(lesson.id.clone());
        }
    }

    pub fn add_par(&mut self, lesson_id: &str) {
        self.add(par_mark(lesson_id));
    }

    pub fn merge(&mut self, other: Self) {
        let mut known: HashSet<String> = self.marks.iter().cloned().collect();
        self.marks.extend(other.marks.into_iter().filter(|mark| known.insert(mark.clone())));
    }

    /// Adds the marks of a file, or else changes nothing. The file and this browser may each have
    /// some steps of a lesson, which is then finished.
    pub fn import(&mut self, file: &[u8], map: &CourseMap) -> Result<(), ProgressError> {
        let mut merged = self.clone();
        merged.merge(Self::read(&String::from_utf8_lossy(file))?);
        for entry in map.entries().filter(|entry| !entry.steps.is_empty()) {
            if entry.steps.iter().all(|step| merged.has(&format!("{}/{step}", entry.id))) {
                merged.add(entry.id.clone());
            }
        }
        if file.len().max(merged.to_string().len()) > Self::MAX_BYTES {
            return Err(ProgressError::TooLarge);
        }
        *self = merged;
        Ok(())
    }

    fn has(&self, mark: &str) -> bool {
        self.marks.iter().any(|known| known == mark)
    }

    fn add(&mut self, mark: String) {
        if !self.has(&mark) {
            self.marks.push(mark);
        }
    }
}

fn step_mark(lesson: &Lesson, step: usize) -> String {
    format!("{}/{}", lesson.id, lesson.steps[step].id)
}

fn par_mark(lesson_id: &str) -> String {
    format!("{lesson_id}+par")
}

impl fmt::Display for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{HEADING}{FORMAT}")?;
        self.marks.iter().try_for_each(|mark| writeln!(formatter, "{mark}"))
    }
}

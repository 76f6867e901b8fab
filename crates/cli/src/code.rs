//! The Java files that are given to a command, joined into a scenario's code.

use halfwheel_shop::language::{self, Problem};
use halfwheel_shop::settings::code;
use halfwheel_sim::scenario::Scenario;
use halfwheel_spring::Mistake;

use crate::error::CommandError;

#[derive(Default)]
pub struct JavaFiles {
    /// Each name with its text, whose every line ends in a line feed.
    files: Vec<(String, String)>,
}

impl JavaFiles {
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<(), CommandError> {
        let text =
            language::decode(bytes).map_err(|problem| CommandError::in_input(name, problem))?;
        let lines = text.trim_start_matches('\u{feff}').lines();
        self.files.push((name.into(), lines.flat_map(|line| [line, "\n"]).collect()));
        if text.trim_start_matches('\u{feff}').trim().is_empty() {
            return Err(CommandError::new("cli.empty-code", &[("file", name)]));
        }
        Ok(())
    }

    pub fn joined(&self) -> String {
        self.files.iter().map(|(_, text)| &**text).collect()
    }

    /// Points a mistake at the Java file that has its line. The files come after the `own_lines` of
    /// the scenario's own code, which is in the input called `name`.
    pub fn locate(&self, problem: Problem, name: &str, own_lines: usize) -> CommandError {
        let Some(mut index) =
            problem.code_line.and_then(|line| (line as usize).checked_sub(own_lines + 1))
        else {
            return CommandError::in_input(name, problem);
        };
        for (name, text) in &self.files {
            if let Some(line) = text.lines().nth(index) {
                let start: usize = text.lines().take(index).map(|line| line.len() + 1).sum();
                let span = start + line.len() - line.trim_start().len()..start + line.len();
                return CommandError::in_input(
                    name,
                    Problem { place: None, ..problem }.at(text, span),
                );
            }
            index -= text.lines().count();
        }
        CommandError::in_input(name, problem)
    }
}

/// Code that a run has had to stop is bad input, as code that does not compile is.
pub fn refuse(mistake: Option<&Mistake>, scenario: &Scenario) -> Result<(), CommandError> {
    let Some(mistake) = mistake else { return Ok(()) };
    let mut files = JavaFiles::default();
    files.add("code", code::source(scenario).unwrap_or_default().as_bytes())?;
    Err(files.locate(code::refusal_of(mistake).into(), "code", 0))
}

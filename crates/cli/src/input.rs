//! Getting a scenario from a file, standard input or a link.

use std::fs::File;
use std::io;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use halfwheel_lessons::FILES;
use halfwheel_shop::language::{MAX_BYTES, Problem};
use halfwheel_shop::link::Fragment;
use halfwheel_shop::{language, link};
use halfwheel_sim::scenario::Scenario;
use halfwheel_story::{opening, warnings};

use crate::code::JavaFiles;
use crate::error::CommandError;
use crate::language::{WORDS, help};
use crate::terminal::{warn, warn_at};

/// Where the course is in the repository.
pub const COURSE_FOLDER: &str = "lessons";

#[derive(Args)]
pub struct Source {
    #[arg(help = help("file"))]
    pub file: PathBuf,
    #[arg(long, value_name = "FILE.java", help = help("code"))]
    code: Vec<PathBuf>,
}

/// A scenario, or one of its variants.
#[derive(Args)]
pub struct SelectedScenario {
    #[command(flatten)]
    source: Source,
    #[arg(long, value_name = "NAME", help = help("variant"))]
    variant: Option<String>,
}

pub struct ScenarioInput {
    pub text: String,
    pub scenario: Scenario,
    pub linked_variant: usize,
}

impl Source {
    pub fn of(file: &Path) -> Self {
        Self { file: file.into(), code: Vec::new() }
    }

    /// Warns of the keys that have no effect, so a command must call it only once.
    pub fn load(&self) -> Result<ScenarioInput, CommandError> {
        let given = self.file.to_string_lossy();
        let is_java =
            self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("java"));
        let mut java = JavaFiles::default();
        for file in [&self.file].into_iter().filter(|_| is_java).chain(&self.code) {
            let name = file.to_string_lossy();
            java.add(&name, &read_start(&name, File::open(file))?)?;
        }
        let (name, found) = if is_java {
            (&*given, Ok((String::new(), 0)))
        } else if given == "-" {
            ("<stdin>", from_bytes(&read_start("-", Ok(io::stdin()))?))
        } else if is_address(&given) && !self.file.exists() {
            ("<link>", from_link(&given))
        } else if let Some(text) = built_in(&given).filter(|_| !self.file.exists()) {
            (&*given, Ok((text.into(), 0)))
        } else {
            (&*given, from_bytes(&read_start(&given, File::open(&self.file))?))
        };
        let (text, linked_variant) =
            found.map_err(|problem| CommandError::in_input(name, problem))?;
        let code = java.joined();
        let scenario = language::read_with_code(&text, &code)
            .map_err(|problem| java.locate(problem, name, language::lines_of_code(&text)))?;
        let mut input = ScenarioInput { text, scenario, linked_variant };
        input.warn_of_idle_keys(name);
        if !code.is_empty() {
            input.text = language::write(&input.scenario);
        }
        Ok(input)
    }
}

impl ScenarioInput {
    fn warn_of_idle_keys(&self, name: &str) {
        let found = language::warnings(&self.scenario, &self.text);
        for warning in &found.listed {
            let sentence = warnings::sentence(&WORDS, warning).with_backticks();
            match &warning.place {
                Some(place) => warn_at(&sentence, name, place),
                None => warn(&sentence),
            }
        }
        if found.unlisted > 0 {
            warn(&warnings::unlisted(&WORDS, found.unlisted).with_backticks());
        }
    }
}

impl SelectedScenario {
    pub fn load(&self) -> Result<Scenario, CommandError> {
        let (input, variant) = self.choose()?;
        Ok(input.scenario.with_variant(variant))
    }

    /// Returns the input and the index of its variant: the one named on the command line, else the
    /// link's, else the first.
    pub fn choose(&self) -> Result<(ScenarioInput, usize), CommandError> {
        let input = self.source.load()?;
        let names = input.scenario.variants();
        let linked = input.linked_variant;
        let Some(name) = &self.variant else {
            return Ok((input, linked.min(names.len().saturating_sub(1))));
        };
        match names.iter().position(|known| known == name) {
            Some(index) => Ok((input, index)),
            None if names.is_empty() => Err(CommandError::new("cli.no-variants", &[])),
            None => Err(CommandError::new(
                "cli.no-such-variant",
                &[("name", name), ("names", &names.join(", "))],
            )),
        }
    }
}

/// The text at a path that `lessons --json` lists, so that such a path works outside the repository too.
fn built_in(path: &str) -> Option<&'static str> {
    let below = Path::new(path).strip_prefix(COURSE_FOLDER).ok()?;
    FILES.iter().find(|(known, _)| Path::new(known) == below).map(|(_, text)| *text)
}

pub fn is_address(given: &str) -> bool {
    given.contains("://") || given.starts_with('#') || holds_scenario(given)
}

fn holds_scenario(link: &str) -> bool {
    let fragment = Fragment::parse(link);
    link.contains('#') && (link::text_in(&fragment) != Ok(None) || fragment.get("start").is_some())
}

/// Reads only enough to tell that a text is too large, so that an endless input is refused too.
pub fn read_start(name: &str, reader: io::Result<impl Read>) -> Result<Vec<u8>, CommandError> {
    let mut bytes = Vec::new();
    match reader.and_then(|reader| reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(CommandError::new("cli.no-such-file", &[("file", name)]))
        }
        Err(error) => Err(CommandError::new(
            "cli.cannot-read",
            &[("file", name), ("why", &error.to_string())],
        )),
    }
}

/// The input may itself be a link. TOML would take a fragment for a comment, and run the empty
/// scenario.
fn from_bytes(bytes: &[u8]) -> Result<(String, usize), Problem> {
    let text = language::decode(bytes)?;
    let is_link =
        !text.trim().contains(|c: char| c.is_whitespace() || c == '"') && holds_scenario(text);
    if is_link { from_link(text) } else { Ok((text.into(), 0)) }
}

/// A link's text and variant. The page links to an unchanged starting point by its id.
fn from_link(address: &str) -> Result<(String, usize), Problem> {
    let linked_variant = Fragment::parse(address).index("variant").unwrap_or(0);
    Ok((opening::read_link(address)?.text, linked_variant as usize))
}

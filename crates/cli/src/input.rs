//! Getting a scenario from a file, standard input or a link.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;

use clap::Args;
use halfwheel_engine::Scenario;
use halfwheel_engine::link::{self, Fragment};
use halfwheel_engine::scenario::{self, MOST_BYTES, Problem};

use crate::failure::Failure;
use crate::language::help;
use crate::lessons;

#[derive(Args)]
pub struct Source {
    #[arg(help = help("file"))]
    file: PathBuf,
}

/// A scenario, or one of its variants.
#[derive(Args)]
pub struct Subject {
    #[command(flatten)]
    source: Source,
    #[arg(long, value_name = "NAME", help = help("variant"))]
    variant: Option<String>,
}

pub struct Input {
    pub text: String,
    pub scenario: Scenario,
}

impl Source {
    pub fn load(&self) -> Result<Input, Failure> {
        let given = self.file.to_string_lossy();
        let (name, text) = if given == "-" {
            ("<stdin>", text_of(&read_start("-", Ok(io::stdin()))?))
        } else if is_address(&given) && !self.file.exists() {
            ("<link>", link::decode(&given))
        } else if let Some(text) = lessons::built_in(&given).filter(|_| !self.file.exists()) {
            (&*given, Ok(text.into()))
        } else {
            (&*given, text_of(&read_start(&given, File::open(&self.file))?))
        };
        let input = text.and_then(|text| Ok(Input { scenario: scenario::read(&text)?, text }));
        input.map_err(|problem| Failure::in_input(name, problem))
    }
}

impl Subject {
    pub fn load(&self) -> Result<Scenario, Failure> {
        let scenario = self.source.load()?.scenario;
        let Some(name) = &self.variant else { return Ok(scenario) };
        let names = scenario.variants();
        match names.iter().position(|known| known == name) {
            Some(index) => Ok(scenario.with_variant(index)),
            None if names.is_empty() => Err(Failure::new("cli.no-variants", &[])),
            None => Err(Failure::new("cli.no-such-variant", &[("name", name), ("names", &names.join(", "))])),
        }
    }
}

fn is_address(given: &str) -> bool {
    given.contains("://") || given.starts_with('#') || holds_scenario(given)
}

fn holds_scenario(link: &str) -> bool {
    link.contains('#') && Fragment::parse(link).text() != Ok(None)
}

/// Enough to tell that a text is too large, so that an endless input is refused too.
fn read_start(name: &str, reader: io::Result<impl Read>) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    match reader.and_then(|reader| reader.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Failure::new("cli.no-such-file", &[("file", name)])),
        Err(error) => Err(Failure::new("cli.cannot-read", &[("file", name), ("why", &error.to_string())])),
    }
}

/// The input may itself be a link. TOML would take a fragment for a comment, and run the empty scenario.
fn text_of(bytes: &[u8]) -> Result<String, Problem> {
    let text = scenario::decode(bytes)?;
    let is_link = !text.trim().contains(|c: char| c.is_whitespace() || c == '"') && holds_scenario(text);
    if is_link { link::decode(text) } else { Ok(text.into()) }
}

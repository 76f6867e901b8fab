//! The `halfwheel` command.

mod code;
mod error;
mod export;
mod grade;
mod input;
mod language;
mod lessons;
mod link;
mod output;
mod run;
mod search;
mod story;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use input::Source;
use language::help;

#[derive(Parser)]
#[command(name = "halfwheel", version, about = help("about"), after_help = help("exit-codes"))]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    // The `language` module reads this before parsing, since the help is in that language too.
    #[arg(
        long,
        global = true,
        value_parser = ["en", "zh"],
        ignore_case = true,
        help = help("lang")
    )]
    lang: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    #[command(about = help("run"))]
    Run(run::RunOptions),
    #[command(about = help("search"))]
    Search(search::SearchOptions),
    #[command(about = help("link"))]
    Link(Source),
    #[command(about = help("export"))]
    Export(export::ExportOptions),
    #[command(about = help("lessons"))]
    Lessons(lessons::LessonsOptions),
    #[command(about = help("grade"))]
    Grade(grade::GradeOptions),
}

/// The exit code. Clap also exits with 2 when the command line is wrong.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Success = 0,
    Broken = 1,
    BadInput = 2,
    Open = 3,
}

impl Exit {
    /// A broken promise outranks an open answer.
    fn verdict(any_broken: bool, any_open: bool) -> Self {
        match (any_broken, any_open) {
            (true, _) => Self::Broken,
            (false, true) => Self::Open,
            (false, false) => Self::Success,
        }
    }
}

fn main() -> ExitCode {
    let outcome = match CommandLine::parse().command {
        Command::Run(options) => run::run(&options),
        Command::Search(options) => search::run(&options),
        Command::Lessons(options) => lessons::run(&options),
        Command::Link(source) => link::run(&source),
        Command::Grade(options) => grade::run(&options),
        Command::Export(options) => export::run(&options),
    };
    let exit = outcome.unwrap_or_else(|error| {
        error.show();
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}

//! `cargo xtask conform`: records the real systems and prints where the engine differs.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use halfwheel_conformance::{Case, Recording, System, jvm, record};

/// Plays scenarios on the real systems and on the engine, and prints the differences.
///
/// Exits with 0 if all agree, 1 if any differs or had no valid run, and 2 if it could not run.
#[derive(Parser)]
#[command(name = "cargo xtask conform", bin_name = "cargo xtask conform")]
struct Options {
    /// The systems to compare [default: all]
    #[arg(value_parser = PossibleValuesParser::new(System::ALL.map(System::name).into_iter().chain([jvm::NAME])))]
    systems: Vec<String>,
    /// Only the cases whose name contains this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Record only the cases that are new or have changed
    #[arg(long, group = "mode")]
    missing: bool,
    /// Record nothing: compare with the saved recordings
    #[arg(long, group = "mode")]
    replay: bool,
    /// Print the cases as scenario files
    #[arg(long, group = "mode")]
    show: bool,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options) -> Result<bool> {
    let is_chosen =
        |name: &str| options.systems.is_empty() || options.systems.iter().any(|each| each == name);
    let only = options.only.as_deref().unwrap_or_default();
    let mut any_chosen = false;
    let mut all_agree = true;
    for system in System::ALL.into_iter().filter(|system| is_chosen(system.name())) {
        let mut cases = Case::all(system)?;
        cases.retain(|case| case.name.contains(only));
        any_chosen |= !cases.is_empty();
        if options.show {
            for case in &cases {
                println!("# {} {}\n{}", system.name(), case.name, case.text());
            }
        } else if !cases.is_empty() {
            all_agree &= conform(system, &cases, options)?;
        }
    }
    // The scenarios of `java` rest on the language, so that name covers its programs too.
    if is_chosen(jvm::NAME) || is_chosen(System::Java.name()) {
        let mut programs = jvm::Program::all();
        programs.retain(|program| program.name().contains(only));
        any_chosen |= !programs.is_empty();
        all_agree &= programs.is_empty() || conform_jvm(&programs, options)?;
    }
    ensure!(any_chosen, "no case has `{only}` in its name");
    Ok(all_agree)
}

fn conform(system: System, cases: &[Case], options: &Options) -> Result<bool> {
    let saved = Recording::read(system)?;
    let mut wanted = cases.to_vec();
    wanted.retain(|case| !(options.replay || options.missing && saved.has(case)));
    let void = record(system, &wanted)?;

    let recording = Recording::read(system)?;
    let mut agreeing = 0;
    for case in cases {
        let differences = if void.contains(&case.name) {
            vec!["every run was void".to_owned()]
        } else {
            recording.differences(case)
        };
        agreeing += usize::from(differences.is_empty());
        for difference in &differences {
            println!("{} {}: {difference}", system.name(), case.name);
        }
    }
    let versions = Vec::from_iter(recording.versions()).join(", ");
    println!("{}: {agreeing} of {} scenarios agree ({versions})", system.name(), cases.len());
    Ok(agreeing == cases.len())
}

fn conform_jvm(programs: &[jvm::Program], options: &Options) -> Result<bool> {
    if options.show {
        programs.iter().for_each(|program| println!("// {}\n{}", program.name(), program.source));
        return Ok(true);
    }
    let mut recording = jvm::Recording::read()?;
    let mut wanted = programs.to_vec();
    wanted.retain(|program| !(options.replay || options.missing && recording.has(program)));
    recording.record(&wanted)?;
    let differences = Vec::from_iter(programs.iter().filter_map(|each| recording.difference(each)));
    differences.iter().for_each(|difference| println!("{} {difference}", jvm::NAME));
    let agreeing = programs.len() - differences.len();
    let versions = Vec::from_iter(recording.versions()).join(", ");
    println!("{}: {agreeing} of {} programs agree ({versions})", jvm::NAME, programs.len());
    Ok(differences.is_empty())
}

//! `halfwheel run`.

use clap::Args;
use halfwheel_shop::Report;
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::scenario::{Scenario, write_value};

use crate::error::CommandError;
use crate::input::SelectedScenario;
use crate::language::{help, say};
use crate::output::{print, print_json};
use crate::story::StoryOptions;
use crate::terminal::warn;
use crate::{Exit, code, story};

#[derive(Args)]
pub struct RunOptions {
    #[command(flatten)]
    subject: SelectedScenario,
    #[arg(long, help = help("json"), conflicts_with = "StoryOptions")]
    json: bool,
    #[command(flatten)]
    story_options: StoryOptions,
}

pub fn run(options: &RunOptions) -> Result<Exit, CommandError> {
    if options.json {
        let scenario = options.subject.load()?;
        let report = halfwheel_shop::report(&scenario);
        code::refuse(report.refusal.as_ref(), &scenario)?;
        print_json(&report.to_json())?;
        return Ok(conclude(&scenario, &report));
    }
    let (input, variant) = options.subject.choose()?;
    let session = options.story_options.open(&input.text, variant)?;
    print(&story::tell(&session))?;
    code::refuse(session.run().report.refusal.as_ref(), session.run().scenario())?;
    Ok(conclude(session.run().scenario(), &session.run().report))
}

fn conclude(scenario: &Scenario, report: &Report) -> Exit {
    warn_of_unused_faults(scenario, &report.unused_faults);
    Exit::verdict(!report.broken.is_empty(), !report.ending.is_finished())
}

pub fn warn_of_unused_faults(scenario: &Scenario, unused: &[usize]) {
    for &index in unused {
        let keys = scenario.entries(&FAULTS)[index].iter();
        let keys: Vec<_> = keys
            .map(|(spec, value)| format!("{} = {}", spec.name(), write_value(spec.shape, value)))
            .collect();
        warn(&say(
            "cli.unused-fault",
            &[("nth", &(index + 1).to_string()), ("fault", &keys.join(", "))],
        ));
    }
}

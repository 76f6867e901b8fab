//! `halfwheel search`.

use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use halfwheel_shop::settings::code::has_code;
use halfwheel_shop::{language, link, search};
use halfwheel_sim::scenario::duration;
use halfwheel_sim::search::{Branch, Limit, MAX_FAULTS, Search, SearchReport, Verdict};
use halfwheel_story::search as tell;
use halfwheel_story::{promises, wording};
use halfwheel_text::Words;
use halfwheel_view::Rich;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::Exit;
use crate::code;
use crate::error::CommandError;
use crate::input::SelectedScenario;
use crate::language::{WORDS, help, say};
use crate::output::{print, print_json};
use crate::run::warn_of_unused_faults;
use crate::terminal::{sanitize, warn};

/// How much of a branch is searched between two checks of the clock.
const SLICE: u32 = 50;

#[derive(Args)]
pub struct SearchOptions {
    #[command(flatten)]
    subject: SelectedScenario,
    #[arg(long, value_name = "N", default_value_t = 2, help = help("faults"))]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_FAULTS)))]
    faults: u32,
    #[arg(
        long,
        value_name = "DURATION",
        default_value = "10m",
        value_parser = time_limit,
        help = help("time-limit")
    )]
    time_limit: Duration,
    #[arg(long, help = help("json"))]
    json: bool,
}

fn time_limit(text: &str) -> Result<Duration, String> {
    let millis = duration::parse(text).ok().and_then(|millis| u64::try_from(millis).ok());
    millis.map(Duration::from_millis).ok_or_else(|| say("cli.bad-time-limit", &[]))
}

pub fn run(options: &SearchOptions) -> Result<Exit, CommandError> {
    let scenario = options.subject.load()?;
    if has_code(&scenario) {
        code::refuse(halfwheel_shop::report(&scenario).refusal.as_ref(), &scenario)?;
    }
    let report = search_on_all_cores(
        search::start(&scenario, options.faults),
        Instant::now() + options.time_limit,
    );
    warn_of_unused_faults(&scenario, &report.unused_faults);
    if options.json {
        print_json(&halfwheel_shop::search::to_json(&report))
    } else {
        print(&text(&report, &wording::of(&scenario, &WORDS)))
    }?;
    if report.limit == Some(Limit::Stopped) {
        warn(&say("cli.out-of-time", &[]));
    }
    let verdicts = || report.promises.iter().map(|(_, verdict)| verdict);
    let any_broken = verdicts().any(|verdict| verdict.failure().is_some());
    Ok(Exit::verdict(any_broken, verdicts().any(|verdict| *verdict == Verdict::Open)))
}

fn search_on_all_cores(mut search: Search, deadline: Instant) -> SearchReport {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}")
        .expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style);
    bar.enable_steady_tick(Duration::from_millis(200));
    while !search.is_over() && Instant::now() < deadline {
        let progress = search.progress();
        bar.set_message(tell::round(&WORDS, progress.faults));
        bar.set_length(progress.of as u64);
        bar.set_position(0);
        // Branches are taken in order, so that the long early ones start first and fill the memo
        // for the rest.
        search.branches().iter_mut().par_bridge().for_each(|branch: &mut Branch| {
            while !branch.is_done() && Instant::now() < deadline {
                branch.advance(SLICE);
            }
            bar.inc(1);
        });
        search.advance(0);
    }
    bar.finish_and_clear();
    search.report()
}

fn text(report: &SearchReport, words: &Words) -> String {
    let mut lines = Vec::new();
    for (promise, verdict) in &report.promises {
        let name = promises::name(words, *promise);
        lines.push(format!(
            "{} {name} ({}): {}",
            tell::sign(verdict),
            promise.name(),
            tell::verdict(words, verdict)
        ));
        if let Some(failure) = verdict.failure() {
            let faults = tell::added_faults(words, failure);
            let faults: Vec<_> = faults.iter().map(Rich::with_backticks).collect();
            lines.extend(
                faults.iter().zip(1..).map(|(fault, number)| format!("    {number}. {fault}")),
            );
            let link = link::encode(&language::write(&failure.scenario));
            lines.push(format!("    halfwheel run '{link}'"));
        }
    }
    lines.push(String::new());
    lines.extend(tell::coverage(words, report).iter().map(Rich::with_backticks));
    lines.iter().map(|line| sanitize(line) + "\n").collect()
}

//! `halfwheel export`.

use clap::{Args, ValueEnum, value_parser};
use halfwheel_picture::export;
use halfwheel_picture::export::style::Theme;
use halfwheel_picture::export::{Figure, style};
use halfwheel_picture::words::Form;

use crate::Exit;
use crate::error::CommandError;
use crate::input::SelectedScenario;
use crate::language::{WORDS, help, say};
use crate::output::print;
use crate::run::warn_of_unused_faults;
use crate::story::StoryOptions;
use crate::terminal::warn;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Mermaid,
    Svg,
    AnimatedSvg,
    Html,
}

#[derive(Args)]
pub struct ExportOptions {
    #[command(flatten)]
    subject: SelectedScenario,
    #[arg(long, value_name = "FORMAT", ignore_case = true, help = help("to"))]
    to: Format,
    #[arg(
        long,
        value_parser = Theme::ALL.map(Theme::name),
        default_value = "light",
        help = help("theme")
    )]
    theme: String,
    #[arg(
        long,
        value_name = "N",
        value_parser = value_parser!(u32).range(1..),
        help = help("step")
    )]
    step: Option<u32>,
    #[arg(long, value_name = "URL", value_parser = site, help = help("site"))]
    site: Option<String>,
    #[command(flatten)]
    story_options: StoryOptions,
}

fn site(address: &str) -> Result<String, String> {
    let without_fragment = address.split('#').next().unwrap_or_default();
    export::is_on_the_web(address)
        .then(|| without_fragment.into())
        .ok_or_else(|| say("cli.bad-site", &[]))
}

pub fn run(options: &ExportOptions) -> Result<Exit, CommandError> {
    let (input, variant) = options.subject.choose()?;
    let session = options.story_options.open(&input.text, variant)?;
    let mut figure = Figure::new(&session, &WORDS);
    if let Some(step) = options.step {
        figure.stop_at(step as usize - 1);
    }
    if options
        .site
        .as_ref()
        .is_some_and(|site| !figure.link_to(&format!("{site}{}", session.fragment())))
    {
        warn(&say("cli.link-left-out", &[]));
    }
    let theme = if options.theme == Theme::Dark.name() { Theme::Dark } else { Theme::Light };
    print(&match options.to {
        Format::Mermaid => figure.mermaid(),
        Format::Svg => figure.svg(&style::for_pictures(theme)),
        Format::AnimatedSvg => figure.animated_svg(&style::for_pictures(theme)),
        Format::Html => figure.slides(theme),
    })?;
    for omission in &figure.omissions(Form::Terminal) {
        warn(omission);
    }
    warn_of_unused_faults(session.run.scenario(), &session.run.report.unused_faults);
    // Exporting succeeds even if the run breaks a promise.
    Ok(Exit::Success)
}

//! `halfwheel export`.

use clap::{Args, ValueEnum, value_parser};
use halfwheel_figure::export;
use halfwheel_story::Session;
use halfwheel_story::export::recording;
use halfwheel_story::frame::Presenter;
use halfwheel_view::address::Fragment;
use halfwheel_view::export::{self as file, Options, Theme};
use halfwheel_view::timer::WheelForm;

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
    let link = options.site.as_ref().and_then(|site| link_back(site, &session));
    let format = match options.to {
        Format::Mermaid => file::Format::Mermaid,
        Format::Svg => file::Format::Svg,
        Format::AnimatedSvg => file::Format::AnimatedSvg,
        Format::Html => file::Format::Html,
    };
    let theme = if options.theme == Theme::Dark.name() { Theme::Dark } else { Theme::Light };
    let last = options.step.map(|step| step - 1);
    let presenter = Presenter::new(session, &WORDS);

    let file_options = Options { format, theme, wheel_form: WheelForm::default(), last, link };
    let recording = recording(&presenter, &file_options);
    print(&export::write(&recording, &file_options, &presenter.words))?;
    for omission in &recording.omissions {
        warn(&omission.with_backticks());
    }
    let run = presenter.session.run();
    warn_of_unused_faults(run.scenario(), &run.report.unused_faults);
    // Exporting succeeds even if the run breaks a promise.
    Ok(Exit::Success)
}

/// The address of the live figure. It warns if a file cannot carry it.
fn link_back(site: &str, session: &Session) -> Option<String> {
    let mut fragment = Fragment::parse(&session.link());
    if session.document.variant > 0 {
        fragment = fragment.with("variant", &(session.document.variant + 1).to_string());
    }
    let address = Some(format!("{site}{fragment}")).filter(|address| export::can_link(address));
    if address.is_none() {
        warn(&say("cli.link-left-out", &[]));
    }
    address
}

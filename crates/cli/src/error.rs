//! Why the command cannot do what was asked.

use annotate_snippets::{Group, Level};
use halfwheel_shop::language::{Place, Problem};
use halfwheel_shop::settings::code::PROPOSALS;
use halfwheel_sim::trace::Arg;
use halfwheel_story::{labels, problem};
use halfwheel_text::{Lang, Words};

use crate::language::{WORDS, say};
use crate::terminal::{print_diagnostic, sanitize, snippet};

pub struct CommandError {
    message: String,
    /// The name of the input, and the place of the mistake in it.
    place: Option<(String, Box<Place>)>,
    help: Option<String>,
}

impl CommandError {
    pub fn new(key: &str, args: &[(&str, &str)]) -> Self {
        Self { message: say(key, args), place: None, help: None }
    }

    pub fn in_input(name: &str, problem: Problem) -> Self {
        // The file may have been written from a figure in the other language.
        let other_language = Words::built_in(WORDS.lang.pick(Lang::Zh, Lang::En));
        let explained = labels::explain(&problem, &WORDS)
            .or_else(|| labels::explain(&problem, &other_language));
        let problem = explained.unwrap_or(problem);
        let help = problem.args.iter().find_map(|arg| match arg {
            (PROPOSALS, Arg::Text(lines)) if !lines.is_empty() => {
                let lines: Vec<_> = lines.split('\n').map(sanitize).collect();
                Some(format!("{}\n[calls]{}", say("cli.proposals", &[]), lines.join("\n")))
            }
            _ => None,
        });
        Self {
            help,
            message: problem::cause(&WORDS, &problem).with_backticks(),
            place: problem.place.map(|place| (name.into(), place)),
        }
    }

    pub fn show(&self) {
        let level = Level::ERROR.with_name(say("cli.error", &[]));
        let mut group = Group::with_title(level.primary_title(sanitize(&self.message)));
        if let Some((name, place)) = &self.place {
            group = group.element(snippet(name, place));
        }
        print_diagnostic(
            group.elements(self.help.iter().map(|help| Level::HELP.no_name().message(help))),
        );
    }
}

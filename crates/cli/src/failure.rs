//! Why the command cannot do what was asked.

use annotate_snippets::{AnnotationKind, Group, Level, Snippet};
use halfwheel_engine::scenario::{Place, Problem};
use halfwheel_picture::words::Form;

use crate::language::{WORDS, say};
use crate::terminal::{complain, harmless};

pub struct Failure {
    message: String,
    /// The name of the input, and where in it.
    place: Option<(String, Box<Place>)>,
}

impl Failure {
    pub fn new(key: &str, args: &[(&str, &str)]) -> Self {
        Self { message: say(key, args), place: None }
    }

    pub fn in_input(name: &str, problem: Problem) -> Self {
        Self {
            message: WORDS.problem(&problem, Form::Terminal),
            place: problem.place.map(|place| (name.into(), place)),
        }
    }

    pub fn show(&self) {
        let level = Level::ERROR.with_name(say("cli.error", &[]));
        let group = Group::with_title(level.primary_title(harmless(&self.message)));
        let Some((name, place)) = &self.place else { return complain(group) };

        // The snippet counts the column itself, so spaces stand for what was clipped from the start of the line.
        let clipped = " ".repeat((place.column - 1).saturating_sub(place.excerpt[..place.mark.start].chars().count()));
        let up_to = |end: usize| clipped.clone() + &harmless(&place.excerpt[..end]);
        let mark = AnnotationKind::Primary.span(up_to(place.mark.start).len()..up_to(place.mark.end).len());
        let snippet = Snippet::source(up_to(place.excerpt.len())).path(harmless(name)).line_start(place.line);
        complain(group.element(snippet.annotation(mark)));
    }
}

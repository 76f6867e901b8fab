//! Says why a text, a link or an edit was refused.

use halfwheel_shop::language::{Place, Problem};
use halfwheel_sim::cast::Cast;
use halfwheel_sim::scenario::Scenario;
use halfwheel_text::Words;
use halfwheel_view::{Rich, problem as view};

use crate::{Localizer, labels};

/// The reason, without the place.
pub fn cause(words: &Words, problem: &Problem) -> Rich {
    let explained = labels::explain(problem, words);
    let problem = explained.as_ref().unwrap_or(problem);
    let localizer = Localizer { words, scenario: &Scenario::default(), cast: &Cast::default() };
    localizer.say(problem.key, &problem.args)
}

pub fn describe(words: &Words, problem: &Problem) -> view::Problem {
    view::Problem { cause: cause(words, problem), place: problem.place.as_deref().map(place) }
}

fn place(Place { span, line, column, excerpt, mark }: &Place) -> view::Place {
    let parts = [&excerpt[..mark.start], &excerpt[mark.clone()], &excerpt[mark.end..]];
    view::Place {
        line: *line as u32,
        column: *column as u32,
        span: span.start as u32..span.end as u32,
        excerpt: parts.map(String::from),
    }
}

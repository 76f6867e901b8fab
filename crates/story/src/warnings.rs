//! Puts the warnings about a scenario into words.

use halfwheel_shop::language::{Change, Reason, Remedy, Warning};
use halfwheel_shop::settings::action::DO;
use halfwheel_sim::scenario::{Shape, write_value};
use halfwheel_text::Words;
use halfwheel_view::Rich;

/// A longer list of values is replaced by one example.
const MAX_VALUES: usize = 3;

/// The key that has no effect, and what would make it apply. It leaves out the place.
pub fn sentence(words: &Words, warning: &Warning) -> Rich {
    let args =
        [("key", warning.spec.key), ("list", warning.spec.table()), ("value", &warning.value)];
    let say = |key| words.rich(key, &args);
    match &warning.reason {
        Reason::DoesNotApply(remedies) if warning.spec.key == DO.spec.key => {
            say("warning.idle-action") + needs(words, remedies)
        }
        Reason::DoesNotApply(remedies) => say("warning.idle-key") + needs(words, remedies),
        Reason::UnusedList(remedies) => say("warning.idle-list") + needs(words, remedies),
        Reason::Overridden => say("warning.overridden"),
        Reason::TitleInVariant => say("warning.title-in-variant"),
        Reason::UnknownOrder => say("warning.unknown-order"),
        Reason::UnknownNode(nodes) => {
            let nodes = nodes.join(words.lang.pick(", ", "、"));
            words.rich("warning.unknown-node", &[("value", &warning.value), ("nodes", &nodes)])
        }
        Reason::RenamedAgain => say("warning.renamed-again"),
        Reason::NeverDeducts(method) => words.rich("warning.never-deducts", &[("method", method)]),
        Reason::NeverCalled(method) => words.rich("warning.never-called", &[("method", method)]),
    }
}

/// The line that stands for the warnings which are not listed.
pub fn unlisted(words: &Words, count: usize) -> Rich {
    words.rich("warning.more", &[("count", &count.to_string())])
}

fn needs(words: &Words, remedies: &[Remedy]) -> Rich {
    if remedies.is_empty() {
        return Rich::default();
    }
    let remedy = |remedy: &Remedy| {
        join(remedy.iter().map(|one| change(words, one)), &words.get("warning.and"))
    };
    let alternatives = join(remedies.iter().map(remedy), &words.get("warning.otherwise"));
    words.rich("warning.needs", &[]) + alternatives + words.lang.pick(".", "。")
}

fn join(parts: impl Iterator<Item = Rich>, separator: &str) -> Rich {
    parts.reduce(|joined, next| joined + separator + next).unwrap_or_default()
}

fn change(words: &Words, Change { spec, values }: &Change) -> Rich {
    let say = |key, value| {
        words.rich(key, &[("key", spec.key), ("value", &write_value(spec.shape, value))])
    };
    if values.len() > MAX_VALUES || !matches!(spec.shape, Shape::Flag | Shape::Choice(_)) {
        return say("warning.such-as", &values[0]);
    }
    let mut text = say("warning.equals", &values[0]);
    for value in &values[1..] {
        text = text + say("warning.or-value", value);
    }
    text
}

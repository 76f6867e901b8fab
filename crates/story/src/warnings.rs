//! Puts the warnings about a scenario into words.

use halfwheel_shop::language::{Change, Reason, Remedy, Warning};
use halfwheel_shop::settings::action::DO;
use halfwheel_sim::scenario::{Shape, write_value};

use crate::Words;
use crate::words::Form;

/// A longer list of values is replaced by one example.
const MAX_VALUES: usize = 3;

struct WarningWriter<'a> {
    words: &'a Words,
    form: Form,
}

/// The key that has no effect, and what would make it apply. It leaves out the place.
pub fn sentence(words: &Words, warning: &Warning, form: Form) -> String {
    let writer = WarningWriter { words, form };
    let args =
        [("key", warning.spec.key), ("list", warning.spec.table()), ("value", &warning.value)];
    let say = |key| writer.say(key, &args);
    match &warning.reason {
        Reason::DoesNotApply(remedies) if warning.spec.key == DO.spec.key => {
            say("warning.idle-action") + &writer.remedies(remedies)
        }
        Reason::DoesNotApply(remedies) => say("warning.idle-key") + &writer.remedies(remedies),
        Reason::UnusedList(remedies) => say("warning.idle-list") + &writer.remedies(remedies),
        Reason::Overridden => say("warning.overridden"),
        Reason::TitleInVariant => say("warning.title-in-variant"),
        Reason::UnknownOrder => say("warning.unknown-order"),
        Reason::UnknownNode(nodes) => {
            let nodes = nodes.join(words.lang.pick(", ", "、"));
            writer.say("warning.unknown-node", &[("value", &warning.value), ("nodes", &nodes)])
        }
        Reason::RenamedAgain => say("warning.renamed-again"),
    }
}

/// The line that stands for the warnings which are not listed.
pub fn unlisted(words: &Words, count: usize, form: Form) -> String {
    WarningWriter { words, form }.say("warning.more", &[("count", &count.to_string())])
}

impl WarningWriter<'_> {
    fn say(&self, key: &str, args: &[(&str, &str)]) -> String {
        let filler = |name: &str| {
            args.iter().find(|(known, _)| *known == name).map(|&(_, text)| text.into())
        };
        self.words.render(key, self.form, &filler)
    }

    fn remedies(&self, remedies: &[Remedy]) -> String {
        if remedies.is_empty() {
            return String::new();
        }
        let alternatives: Vec<String> = remedies.iter().map(|remedy| self.remedy(remedy)).collect();
        let list = alternatives.join(&self.words.get("warning.otherwise"));
        self.words.get("warning.needs") + &list + self.words.lang.pick(".", "。")
    }

    fn remedy(&self, remedy: &Remedy) -> String {
        let changes: Vec<String> = remedy.iter().map(|change| self.change(change)).collect();
        changes.join(&self.words.get("warning.and"))
    }

    fn change(&self, Change { spec, values }: &Change) -> String {
        let say = |key, value| {
            self.say(key, &[("key", spec.key), ("value", &write_value(spec.shape, value))])
        };
        if values.len() > MAX_VALUES || !matches!(spec.shape, Shape::Flag | Shape::Choice(_)) {
            return say("warning.such-as", &values[0]);
        }
        let mut text = say("warning.equals", &values[0]);
        for value in &values[1..] {
            text += &say("warning.or-value", value);
        }
        text
    }
}

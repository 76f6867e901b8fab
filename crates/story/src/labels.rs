//! Recognises a name that was typed as the page labels it, such as `COMMIT` for the message `end`.
//!
//! The engine knows no human language, so it can only suggest the name that is spelled most alike.

use halfwheel_shop::language::Problem;
use halfwheel_shop::settings::consumer::described_as;
use halfwheel_shop::settings::part;
use halfwheel_shop::vocabulary;
use halfwheel_sim::scenario::{Shape, Spec, Vocabulary};
use halfwheel_sim::trace::Arg;
use halfwheel_text::Words;

/// Names that are drawn under other labels than their own, with the text keys of those labels.
const OTHER_LABELS: &[(&str, &[&str])] = &[
    ("end", &["end.commit.label", "end.rollback.label", "end.unknown.label", "kafka.abort.label"]),
    ("half-ack", &["rocketmq.half-stored.label", "replica.acknowledged.label"]),
    (
        "deliver",
        &[
            "rocketmq.redeliver.label",
            "rocketmq.deliver-retry.label",
            "acked.deliver-and-forget.label",
        ],
    ),
    ("ack", &["rocketmq.offsets-committed.label"]),
    (
        "send",
        &[
            "rabbitmq.publish.label",
            "level.sent.label",
            "tracker.sent.label",
            "plugin.sent.label",
            "ttl.sent.label",
        ],
    ),
    ("send-back", &["rocketmq.reconsume-later.label"]),
    ("end-ack", &["kafka.answers-early.label", "kafka.answers-late.label"]),
    ("marker", &["kafka.commit-marker.label", "kafka.abort-marker.label"]),
    ("vote", &["xa.votes-yes.label"]),
    ("inquiry", &["xa.in-doubt.label"]),
    ("decision", &["message.xa-commit", "message.xa-rollback"]),
    (
        "redis-command",
        &["message.redis-set", "message.redis-get", "message.redis-del", "message.redis-eval"],
    ),
    ("redis-command", &["message.redis-incr", "message.redis-expire"]),
    ("redis-command", &["message.redis-zadd", "message.redis-zrange", "message.redis-zrem"]),
];

/// What the sentences and the listings call a name, with the text key of its label.
const SYNONYMS: &[(&str, &str, &[&str])] = &[
    ("local-commit", "step.local-commit", &["commit", "提交", "提交本地事务"]),
    ("end", "end.commit.label", &["COMMIT_MESSAGE", "提交"]),
    ("end", "end.rollback.label", &["ROLLBACK_MESSAGE", "回滚"]),
    ("end", "end.unknown.label", &["unknown", "未知"]),
    ("check", "message.check", &["check-back", "事务回查"]),
    ("half", "message.half", &["half message"]),
];

/// These calls are drawn as arrows, but no fault can name them.
const DATABASE_CALLS: [&str; 4] = ["insert", "select", "update", "delete"];

/// A better explanation of an unknown value, if that value is a label in the language of `words`.
pub fn explain(problem: &Problem, words: &Words) -> Option<Problem> {
    if problem.key != "problem.unknown-value" {
        return None;
    }
    let key = text_of(problem, "key")?;
    let typed = text_of(problem, "value")?;
    let spec = part::settings().find(|spec| spec.key == key)?;
    let explained = |reason| Problem { place: problem.place.clone(), ..Problem::new(reason) };
    let better = match name_labelled(typed, spec, words) {
        Some((name, label)) => {
            explained("problem.value-is-label").with("nearest", name).with("label", label)
        }
        None if is_database_call(typed, spec) => explained("problem.database-call"),
        None => return None,
    };
    Some(better.with("key", spec.key).with("value", String::from(typed)))
}

fn text_of<'a>(problem: &'a Problem, name: &str) -> Option<&'a str> {
    match &problem.args.iter().find(|(known, _)| *known == name)?.1 {
        Arg::Name(text) => Some(text),
        Arg::Text(text) => Some(text),
        _ => None,
    }
}

fn is_database_call(typed: &str, spec: &Spec) -> bool {
    matches!(spec.shape, Shape::Name(Vocabulary::Message))
        && DATABASE_CALLS.contains(&letters(typed).as_str())
}

/// The name that a key takes for what was typed, and its label.
fn name_labelled(typed: &str, spec: &Spec, words: &Words) -> Option<(&'static str, String)> {
    let names = match spec.shape {
        Shape::Name(vocabulary) | Shape::List(&Shape::Name(vocabulary)) => {
            vocabulary::names(vocabulary)
        }
        Shape::Choice(names) | Shape::List(&Shape::Choice(names)) => names.to_vec(),
        _ => return None,
    };
    // Digits tell `rocketmq-4` from `rocketmq-5` and `stock-2` from `stock`, and there the spelling
    // is the better guide.
    let is_message = matches!(
        spec.shape,
        Shape::Name(Vocabulary::Message | Vocabulary::StepOrMessage | Vocabulary::Row)
    );
    if !is_message && typed.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let typed = Some(letters(typed)).filter(|typed| !typed.is_empty())?;
    let is_synonym = |synonyms: &[&str]| synonyms.iter().any(|synonym| letters(synonym) == typed);
    if let Some(&(name, key, _)) =
        SYNONYMS.iter().find(|(name, _, synonyms)| names.contains(name) && is_synonym(synonyms))
    {
        return Some((name, label(words, key)?.into()));
    }
    names.into_iter().find_map(|name| {
        let keys = label_keys(spec, name);
        let found = keys
            .iter()
            .filter_map(|key| label(words, key))
            .find(|label| letters(label) == typed)?;
        Some((name, found.replace('`', "")))
    })
}

/// Returns a label up to its first placeholder: "retry" of "retry {nth}".
fn label(words: &Words, key: &str) -> Option<&'static str> {
    words.find(key)?.split('{').next().map(str::trim)
}

/// The text keys that may hold the label of a name.
fn label_keys(spec: &Spec, name: &str) -> Vec<String> {
    let of_message = || {
        let others =
            OTHER_LABELS.iter().filter(|(known, _)| *known == name).flat_map(|(_, keys)| *keys);
        others.map(|key| String::from(*key)).chain([format!("message.{name}")])
    };
    match spec.shape {
        Shape::Name(Vocabulary::Message) => of_message().collect(),
        Shape::Name(Vocabulary::Step) => vec![format!("step.{name}")],
        Shape::Name(Vocabulary::StepOrMessage | Vocabulary::Row) => {
            of_message().chain([format!("step.{name}")]).collect()
        }
        Shape::Name(Vocabulary::Action) => vec![format!("action.{name}")],
        Shape::Name(_) | Shape::List(Shape::Name(_)) => {
            vec![format!("role.{name}.name"), format!("role.{name}.phrase")]
        }
        _ => vec![format!("choice.{}.{name}", described_as(spec))],
    }
}

/// Letter case, spaces, punctuation and numbers do not count: an arrow numbers its repeats.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).map(|c| c.to_ascii_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use halfwheel_text::Lang;

    use super::*;

    #[test]
    fn the_tables_hold_only_names_and_texts_that_exist() {
        let words = Words::built_in(Lang::En);
        let names = vocabulary::names(Vocabulary::StepOrMessage);
        let others =
            OTHER_LABELS.iter().flat_map(|&(name, keys)| keys.iter().map(move |&key| (name, key)));
        for (name, key) in others.chain(SYNONYMS.iter().map(|&(name, key, _)| (name, key))) {
            assert!(names.contains(&name) && words.find(key).is_some(), "{name} {key}");
        }
    }
}

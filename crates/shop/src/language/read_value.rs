//! Checks one TOML value against the shape of its setting.

use std::collections::BTreeMap;

use halfwheel_sim::scenario::duration::DurationError;
use halfwheel_sim::scenario::fault::{line_of_step, step_of_line};
use halfwheel_sim::scenario::{Bilingual, FromValue, Shape, Spec, Value, Vocabulary, duration};
use halfwheel_sim::time::{DAY, MAX_DURATION};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Problem, names, slips, syntax};
use crate::settings::figure::EVENT_PREFIX;
use crate::vocabulary;

const MAX_ITEMS: usize = 1_000;
const AN_ORDINAL: Shape = Shape::Number { min: 1, max: u32::MAX as i64 };

/// Reads a value as it is typed into a form. Messages show values in quotes, so those may be typed
/// around any value but a text.
pub fn parse_value(spec: &Spec, typed: &str) -> Result<Value, Problem> {
    let unquoted = typed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let is_text = matches!(spec.shape, Shape::Text | Shape::Bilingual | Shape::Code);
    let word = unquoted.filter(|_| !is_text).unwrap_or(typed);
    read_word(spec.key, spec.shape, word)
}

pub(super) fn read_value(
    text: &str,
    key: &'static str,
    shape: Shape,
    given: &Spanned<DeValue>,
) -> Result<Value, Problem> {
    let word = match given.get_ref() {
        // A string of several lines holds the line endings of the file, which are no part of what
        // it says.
        DeValue::String(words) if text[given.span()].contains('\r') => {
            Some(words.replace("\r\n", "\n"))
        }
        DeValue::String(words) => Some(words.to_string()),
        DeValue::Integer(number) => Some(
            i64::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| number.as_str().into(), |number| number.to_string()),
        ),
        DeValue::Float(_) | DeValue::Boolean(_) => Some(text[given.span()].into()),
        _ => None,
    };
    let value = match (given.get_ref(), shape, word) {
        (DeValue::Array(items), Shape::List(item), _) => read_list(text, key, *item, items),
        (DeValue::Array(items), Shape::Nth, _) if !items.is_empty() => {
            read_list(text, key, AN_ORDINAL, items)
        }
        (DeValue::Table(table), Shape::Table, _) => read_pairs(text, key, table),
        (DeValue::Table(table), Shape::Bilingual, _) => read_languages(text, key, table),
        (_, _, Some(word)) => read_word(key, shape, &word),
        _ => Err(wrong_shape(key, shape)),
    };
    value.map_err(|problem| problem.at(text, given.span()))
}

fn read_list(
    text: &str,
    key: &'static str,
    shape: Shape,
    items: &[Spanned<DeValue>],
) -> Result<Value, Problem> {
    if items.len() > MAX_ITEMS {
        return Err(Problem::new("problem.too-many").with("key", key).with("most", MAX_ITEMS));
    }
    let mut values = Vec::new();
    for item in items {
        values.push(read_value(text, key, shape, item)?);
    }
    Ok(Value::List(values))
}

/// The pairs are sorted, since a table has no order.
fn read_pairs(text: &str, key: &'static str, table: &DeTable) -> Result<Value, Problem> {
    let mut pairs = BTreeMap::new();
    // A name such as `inventoryService.reduce` is two tables deep if it is not in quotes.
    let mut tables = vec![(String::new(), table)];
    while let Some((prefix, table)) = tables.pop() {
        for (name, given) in table {
            let name = format!("{prefix}{}", name.get_ref().trim());
            if let DeValue::Table(inner) = given.get_ref() {
                tables.push((name + ".", inner));
            } else if pairs.insert(name, read_value(text, key, Shape::Text, given)?).is_some() {
                return Err(Problem::new("problem.syntax-duplicate").at(text, given.span()));
            } else if pairs.len() > MAX_ITEMS {
                return Err(Problem::new("problem.too-many")
                    .with("key", key)
                    .with("most", MAX_ITEMS));
            }
        }
    }
    Ok(Value::List(
        pairs
            .into_iter()
            .map(|(name, value)| Value::List(vec![Value::Text(name), value]))
            .collect(),
    ))
}

fn read_languages(text: &str, key: &'static str, table: &DeTable) -> Result<Value, Problem> {
    let mut texts = Bilingual::default();
    for (name, given) in table {
        let language = names::find(key, name.get_ref(), &Bilingual::LANGUAGES)
            .map_err(|_| wrong_shape(key, Shape::Bilingual).at(text, name.span()))?;
        texts.0[language] = String::from_value(Some(&read_value(text, key, Shape::Text, given)?));
    }
    Ok(texts.into_value().unwrap_or(Value::Text(String::new())))
}

fn read_word(key: &'static str, shape: Shape, word: &str) -> Result<Value, Problem> {
    let unreadable = || syntax::lookalike_in(word).unwrap_or_else(|| wrong_shape(key, shape));
    let unreadable_number = || slips::in_digits(word).unwrap_or_else(unreadable);
    match shape {
        Shape::Flag if names::same(word, "true") => Ok(Value::Flag(true)),
        Shape::Flag if names::same(word, "false") => Ok(Value::Flag(false)),
        Shape::Flag => Err(unreadable()),
        Shape::Number { min, max } => match word.trim().parse() {
            Ok(number) if (min..=max).contains(&number) => Ok(Value::Number(number)),
            _ => Err(unreadable_number()),
        },
        Shape::Duration { min, max } => match duration::parse(word) {
            Ok(millis) if (min..=max).contains(&millis) => Ok(Value::Duration(millis)),
            Ok(millis) => Err(out_of_range(key, millis, min, max)),
            Err(DurationError::Bare) => Err(Problem::new("problem.bare-number")
                .with("key", key)
                .quoting("number", word.trim())),
            Err(DurationError::TooFine) => Err(Problem::new("problem.too-fine").with("key", key)),
            Err(DurationError::Malformed) => Err(unreadable_number()),
        },
        // Which nodes there are depends on the rest of the scenario, so their names are looked up
        // last.
        Shape::Text | Shape::Bilingual | Shape::Code | Shape::Name(Vocabulary::Node) => {
            Ok(Value::Text(word.into()))
        }
        Shape::Table => Err(wrong_shape(key, shape)),
        Shape::Name(Vocabulary::Row) if word.starts_with(EVENT_PREFIX) => {
            Ok(Value::Text(word.into()))
        }
        Shape::Name(Vocabulary::Step | Vocabulary::StepOrMessage | Vocabulary::Row)
            if let Some(line) = line_of_step(&names::fold(word)) =>
        {
            Ok(Value::Text(step_of_line(line)))
        }
        Shape::Choice(known) => Ok(Value::Choice(names::find(key, word, known)? as u8)),
        Shape::Name(vocabulary) => {
            let known = vocabulary::names(vocabulary);
            Ok(Value::Text(known[names::find(key, word, &known)?].into()))
        }
        Shape::Nth if names::same(word, "all") => Ok(Value::List(Vec::new())),
        Shape::Nth => {
            Ok(Value::List(vec![read_word(key, AN_ORDINAL, word).map_err(|_| unreadable())?]))
        }
        Shape::List(item) => match read_word(key, *item, word) {
            Ok(only) => Ok(Value::List(vec![only])),
            Err(problem) => read_words(key, *item, word).ok_or(problem),
        },
    }
}

/// Reads a list in one string, as RocketMQ's `messageDelayLevel` has it: `"1s 5s 10s"`.
fn read_words(key: &'static str, shape: Shape, words: &str) -> Option<Value> {
    let mut values = Vec::new();
    for word in words.split([' ', ',']).filter(|word| !word.is_empty()) {
        values.push(read_word(key, shape, word).ok()?);
    }
    (1..=MAX_ITEMS).contains(&values.len()).then_some(Value::List(values))
}

fn out_of_range(key: &'static str, millis: i64, min: i64, max: i64) -> Problem {
    let problem = if millis.unsigned_abs() > MAX_DURATION {
        Problem::new("problem.too-long").with("days", MAX_DURATION / DAY)
    } else if millis < min {
        Problem::new("problem.at-least").with("least", duration::print(min))
    } else {
        Problem::new("problem.at-most").with("most", duration::print(max))
    };
    problem.with("key", key)
}

fn wrong_shape(key: &'static str, shape: Shape) -> Problem {
    let problem = match shape {
        Shape::Flag => Problem::new("problem.needs-flag"),
        Shape::Number { min, max } => {
            Problem::new("problem.needs-number").with("least", min).with("most", max)
        }
        Shape::Duration { .. } => Problem::new("problem.needs-duration"),
        Shape::Text | Shape::Code | Shape::Choice(_) | Shape::Name(_) => {
            Problem::new("problem.needs-text")
        }
        Shape::Bilingual => Problem::new("problem.needs-bilingual"),
        Shape::Table => Problem::new("problem.needs-table"),
        Shape::Nth => Problem::new("problem.needs-nth"),
        Shape::List(_) => Problem::new("problem.needs-list"),
    };
    problem.with("key", key)
}

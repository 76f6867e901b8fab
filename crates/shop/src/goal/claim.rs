//! Statements about a run, such as `A.deductions = 2 and broken has no-duplicate`.

use halfwheel_sim::scenario::duration;
use serde_json::Value as Json;

use crate::Report;

/// How far apart the two sides of `~` may be. The shop's times are fixed only to within this.
const TOLERANCE: u64 = 250;
const OPERATORS: [&str; 7] = [" = ", " != ", " ~ ", " < ", " > ", " has ", " lacks "];
/// Entries of these lists can be named without the list.
const ENTITY_LISTS: [&str; 2] = ["orders", "tasks"];

/// What claims are about: the JSON report, with `broken` as a list of promises.
pub struct Facts(pub Json);

/// A part of a claim that has no operator, or whose path leads nowhere.
#[derive(Debug, PartialEq)]
pub struct Meaningless<'a>(pub &'a str);

impl Facts {
    pub fn of(report: &Report) -> Self {
        let mut json = serde_json::to_value(report).unwrap_or_default();
        let mut broken: Vec<Json> = Vec::new();
        for (breach, _) in &report.broken {
            if !broken.iter().any(|known| known == breach.promise.name()) {
                broken.push(breach.promise.name().into());
            }
        }
        json["breaches"] = std::mem::replace(&mut json["broken"], broken.into());
        Self(json)
    }

    pub fn support<'a>(&self, claim: &'a str) -> Result<bool, Meaningless<'a>> {
        let mut holds = true;
        for part in claim.split(" and ") {
            let (path, operator, expected) = split(part).ok_or(Meaningless(part))?;
            holds &= compare(&self.find(path).ok_or(Meaningless(part))?, operator, expected);
        }
        Ok(holds)
    }

    /// The words at a path: one for a plain value, one for each item of a list, and none for null.
    pub fn find(&self, path: &str) -> Option<Vec<String>> {
        let mut names = path.split('.');
        let first = names.next()?;
        let mut here = self
            .0
            .get(first)
            .or_else(|| ENTITY_LISTS.iter().find_map(|list| child(&self.0[list], first)))?;
        for name in names {
            match here {
                Json::Array(items) if name == "count" => {
                    return Some(vec![items.len().to_string()]);
                }
                // A run may be too short to have a third delivery. That makes a claim false, not
                // meaningless.
                Json::Array(_) if name == "last" || name.parse::<usize>().is_ok() => {
                    here = child(here, name).unwrap_or(&Json::Null);
                }
                Json::Null => {}
                _ => here = child(here, name)?,
            }
        }
        match here {
            Json::Null => Some(Vec::new()),
            Json::Array(items) => items.iter().map(word).collect(),
            _ => Some(vec![word(here)?]),
        }
    }
}

/// The path, the operator and the expected values of one part of a claim.
pub fn split(part: &str) -> Option<(&str, &str, &str)> {
    OPERATORS.iter().find_map(|operator| {
        let (path, expected) = part.split_once(operator)?;
        Some((path.trim(), operator.trim(), expected.trim()))
    })
}

fn child<'j>(parent: &'j Json, name: &str) -> Option<&'j Json> {
    let Json::Array(items) = parent else { return parent.get(name) };
    match name.parse::<usize>() {
        Ok(index) => items.get(index),
        Err(_) if name == "last" => items.last(),
        Err(_) => items.iter().find(|item| item["id"] == name || item["name"] == name),
    }
}

fn word(json: &Json) -> Option<String> {
    match json {
        Json::String(text) => Some(text.clone()),
        Json::Bool(flag) => Some(flag.to_string()),
        _ => json.as_i64().map(|number| number.to_string()),
    }
}

/// The number that a word stands for. A duration counts as its milliseconds.
pub fn number(word: &str) -> Option<i64> {
    word.parse().ok().or_else(|| duration::parse(word).ok())
}

fn compare(actual: &[String], operator: &str, expected: &str) -> bool {
    let expected: Vec<&str> =
        expected.split(',').map(str::trim).filter(|word| *word != "none").collect();
    let agree = |actual: &str, expected: &str| match (number(actual), number(expected), operator) {
        (Some(actual), Some(expected), "~") => actual.abs_diff(expected) <= TOLERANCE,
        (Some(actual), Some(expected), "<") => actual < expected,
        (Some(actual), Some(expected), ">") => actual > expected,
        (Some(actual), Some(expected), _) => actual == expected,
        (_, _, "<" | ">") => false,
        _ => actual == expected,
    };
    let is_present = |expected: &&str| actual.iter().any(|actual| agree(actual, expected));
    match operator {
        "has" => expected.iter().all(is_present),
        "lacks" => !expected.iter().any(is_present),
        _ => {
            let actual = actual.iter().filter(|word| *word != "none");
            let all_agree = actual.clone().count() == expected.len()
                && actual.zip(&expected).all(|(a, b)| agree(a, b));
            all_agree != (operator == "!=")
        }
    }
}

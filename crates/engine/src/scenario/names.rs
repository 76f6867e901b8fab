//! Matches names however they were typed, and finds the nearest to one that is wrong.

use super::common::MOST_INSTANCES;
use super::{Problem, Vocabulary, part, syntax};
use crate::cast::Role;

/// Longer words are compared by their beginning, so that a huge one is refused as quickly as any.
const LONGEST_NAME: usize = 48;

/// Letter case does not count, and `_` equals `-`.
pub(super) fn fold(name: &str) -> String {
    name.trim().chars().map(|c| if c == '_' { '-' } else { c.to_ascii_lowercase() }).collect()
}

pub(super) fn same(one: &str, other: &str) -> bool {
    let plain = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    one.trim().bytes().map(plain).eq(other.trim().bytes().map(plain))
}

pub(super) fn nearest<'a>(typed: &str, known: &[&'a str]) -> &'a str {
    let typed = fold(&typed[..typed.floor_char_boundary(LONGEST_NAME)]);
    let distance = |name: &&str| {
        let name = fold(name);
        let edits = strsim::osa_distance(&typed, &name);
        // Half a name, such as `outbox` for `outbox-relay`, is as near as a slip of two keys.
        let partial = typed.len().min(name.len()) > 2 && (name.contains(&typed) || typed.contains(&name));
        (if partial { edits.min(2) } else { edits }, edits)
    };
    known.iter().copied().min_by_key(distance).unwrap_or_default()
}

/// The place of a name among the known ones.
pub(super) fn find(key: &'static str, typed: &str, known: &[&str]) -> Result<usize, Problem> {
    let exact = known.iter().position(|name| *name == typed);
    exact.or_else(|| known.iter().position(|name| same(name, typed))).ok_or_else(|| {
        syntax::lookalike_in(typed).unwrap_or_else(|| {
            let problem = Problem::new("problem.unknown-value").with("key", key).quoting("value", typed);
            problem.quoting("nearest", nearest(typed, known))
        })
    })
}

/// The usual name of a role's instance: `Orders_2` is `orders-2`, and `orders-1` is `orders`.
pub(super) fn usual_node(typed: &str) -> Option<String> {
    let name = fold(typed);
    let numbered = name.rsplit_once('-').and_then(|(role, number)| Some((role, number.parse::<u8>().ok()?)));
    let (role, number) = numbered.unwrap_or((&name, 1));
    let role = Role::ALL.iter().find(|known| known.name() == role && **known != Role::Outside)?;
    (1..=MOST_INSTANCES).contains(&number.into()).then(|| role.instance(number - 1).usual_name())
}

impl Vocabulary {
    /// Its names, each once. For nodes, the first instance of each role.
    pub fn names(self) -> Vec<&'static str> {
        let mut names = Vec::new();
        let mut add = |name| {
            if !names.contains(&name) {
                names.push(name);
            }
        };
        match self {
            Self::Node => Role::ALL.iter().filter(|role| **role != Role::Outside).for_each(|role| add(role.name())),
            Self::Message => part::messages().for_each(add),
            Self::Step => part::steps().for_each(add),
            Self::StepOrMessage => part::steps().chain(part::messages()).for_each(add),
            Self::Action => part::actions().for_each(add),
        }
        names
    }
}

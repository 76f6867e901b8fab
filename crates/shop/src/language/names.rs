//! Matches names however they were typed, and finds the nearest to one that is wrong.

use halfwheel_sim::cast::instance_name;

use super::{Problem, syntax};
use crate::settings::common::MAX_INSTANCES;

/// Longer words are compared by their beginning, so that a huge one is refused as quickly as any.
const MAX_NAME: usize = 48;

/// The form in which names are compared: case does not count, and `_` equals `-`.
pub(super) fn fold(name: &str) -> String {
    name.trim().chars().map(|c| if c == '_' { '-' } else { c.to_ascii_lowercase() }).collect()
}

/// Whether two spellings are one name. Letter case does not count, and `_` is `-`.
pub fn same(one: &str, other: &str) -> bool {
    let plain = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    one.trim().bytes().map(plain).eq(other.trim().bytes().map(plain))
}

pub(super) fn nearest<'a>(typed: &str, known: &[&'a str]) -> &'a str {
    let typed = fold(&typed[..typed.floor_char_boundary(MAX_NAME)]);
    let distance = |name: &&str| {
        let name = fold(name);
        let edits = strsim::osa_distance(&typed, &name);
        // Half a name, such as `outbox` for `outbox-relay`, is as near as a slip of two keys.
        let partial =
            typed.len().min(name.len()) > 2 && (name.contains(&typed) || typed.contains(&name));
        (if partial { edits.min(2) } else { edits }, edits)
    };
    known.iter().copied().min_by_key(distance).unwrap_or_default()
}

/// The index of a name among the known ones.
pub fn find(key: &'static str, typed: &str, known: &[&str]) -> Result<usize, Problem> {
    let exact = known.iter().position(|name| *name == typed);
    exact.or_else(|| known.iter().position(|name| same(name, typed))).ok_or_else(|| {
        syntax::lookalike_in(typed).unwrap_or_else(|| {
            let problem =
                Problem::new("problem.unknown-value").with("key", key).quoting("value", typed);
            problem.quoting("nearest", nearest(typed, known))
        })
    })
}

/// The usual name of a role's instance: `Orders_2` is `orders-2`, and `orders-1` is `orders`.
pub(super) fn default_node_name(typed: &str, roles: &[&str]) -> Option<String> {
    let name = fold(typed);
    let numbered =
        name.rsplit_once('-').and_then(|(role, number)| Some((role, number.parse::<u8>().ok()?)));
    let (role, number) = numbered.unwrap_or((&name, 1));
    let role = roles.iter().find(|known| fold(known) == role)?;
    (1..=MAX_INSTANCES).contains(&number.into()).then(|| instance_name(role, number - 1))
}

//! The forms that an order's id takes in Java: a number, a message's id, and a part of a key.

use halfwheel_sim::cast::{EntityId, Roster};

use super::Context;

/// Code that parses an id as a `Long` gets this for the first order. No count or price is as large.
const FIRST_NUMBER: i64 = 9_000_000_001;
/// How many parts of a key are looked at.
const MAX_PARTS: usize = 8;

pub fn number_of_order(order: EntityId) -> i64 {
    FIRST_NUMBER + i64::from(order.0)
}

pub fn order_of_number(number: i64, roster: &Roster) -> Option<EntityId> {
    let index = u32::try_from(number.checked_sub(FIRST_NUMBER)?).ok()?;
    (index < roster.len()).then_some(EntityId(index))
}

pub fn message_id(label: &str, id: u32) -> String {
    format!("{label}#{id}")
}

/// The order that a key such as `seen:A` is about, and whether the key is its id alone or with the
/// number of a message.
pub fn order_in_key(key: &str, context: &Context) -> Option<(EntityId, Option<u32>)> {
    let Context { roster, order, .. } = *context;
    let find = |text: &str| {
        let current = order.filter(|order| roster.has_label(*order, text));
        current
            .or_else(|| roster.find(text))
            .or_else(|| order_of_number(text.parse().ok()?, roster))
    };
    let is_label = |order: &EntityId, text| roster.has_label(*order, text);
    if let Some(order) = find(key) {
        return Some((order, is_label(&order, key).then_some(0)));
    }
    if let Some((label, id)) = key.rsplit_once('#')
        && let Some((order, id)) =
            find(label).filter(|order| is_label(order, label)).zip(id.parse().ok())
    {
        return Some((order, Some(id).filter(|id| *id > 0 && message_id(label, *id) == key)));
    }
    let ends = key.match_indices(|c: char| !c.is_alphanumeric()).take(MAX_PARTS);
    let suffixes = ends.map(|(at, separator)| &key[at + separator.len()..]);
    let parts = key.split(|c: char| !c.is_alphanumeric()).take(MAX_PARTS);
    suffixes.chain(parts).find_map(find).map(|order| (order, None))
}

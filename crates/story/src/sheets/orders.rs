//! Choosing an order, to pay for or to follow.

use halfwheel_shop::language::Problem;
use halfwheel_shop::settings::shop::{COUNT, ORDERS};
use halfwheel_text::Words;
use halfwheel_view::{Entity, Step};

use crate::Session;

const MAX_LISTED: usize = 40;

/// The latest orders that wait for payment at a step, or why there is none.
pub fn payable(session: &Session, words: &Words, step: Step) -> Result<Vec<Entity>, Problem> {
    let scenario = session.run().scenario();
    let orders = session.payable(session.now(step));
    if orders.is_empty() {
        let has_bulk =
            scenario.entries(&ORDERS).iter().any(|entry| entry.given(&COUNT.spec).is_some());
        return Err(Problem::new(if has_bulk {
            "orders.in-bulk"
        } else {
            "orders.nothing-to-pay"
        }));
    }
    let localizer = session.narrator(words).localizer;
    let latest = &orders[orders.len().saturating_sub(MAX_LISTED)..];
    Ok(latest.iter().map(|order| localizer.entity(*order)).collect())
}

/// The first orders or tasks whose labels start with `typed`, in either case. One that has exactly
/// that label comes first.
pub fn find_entities(session: &Session, words: &Words, typed: &str) -> Vec<Entity> {
    let localizer = session.narrator(words).localizer;
    let typed = typed.trim();
    let exact = localizer.cast.entities.find(typed);
    let others = localizer.cast.entities.iter().filter(|entity| Some(*entity) != exact);
    let matches = |entity: &Entity| {
        entity.label.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed))
    };
    let entities = exact.into_iter().chain(others).map(|entity| localizer.entity(entity));
    entities.filter(matches).take(MAX_LISTED).collect()
}

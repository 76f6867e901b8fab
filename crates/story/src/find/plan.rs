//! What a search is to try, and the reader's ways to change that.

use halfwheel_shop::language::{self, Problem};
use halfwheel_shop::settings::search::{ANY_UP_TO, MAX_DURATIONS};
use halfwheel_shop::settings::shop::ORDERS;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind};
use halfwheel_sim::search::Bounds;
use halfwheel_sim::time::{HOUR, MINUTE, Millis, SECOND};
use halfwheel_text::Words;
use halfwheel_view::document::Origin;
use halfwheel_view::search::{Choice, Plan, PlanSearch, Played, Subject};

use super::bounds;
use crate::search;

/// A restart, an outage longer than most timeouts, and two that outlast RocketMQ's checks.
const LENGTHS: [Millis; 4] = [5 * SECOND, 90 * SECOND, 20 * MINUTE, 2 * HOUR];

pub fn plan(query: &PlanSearch, words: &Words) -> Result<Plan, Problem> {
    let document = &query.document;
    let shown = language::read(&document.text)?.with_variant(document.variant as usize);
    let played = query.played.as_ref().filter(|_| document.origin == Origin::Own);
    let unplayed = match query.is_check {
        true => Some(without_faults(&shown, played)),
        false => played.and_then(|played| without_played(&shown, played)),
    };
    let leaves_out_played = unplayed.as_ref().is_some_and(|unplayed| *unplayed != shown);
    let scenario = unplayed.unwrap_or(shown);
    let own = bounds::own(&scenario);
    let chosen = bounds::read(&scenario, &query.bounds);
    let choices = Choices { words, own: &own, chosen: &chosen };
    Ok(Plan {
        subject: Subject {
            scenario: language::write(&scenario),
            bounds: bounds::write(&own, &chosen),
        },
        leaves_out_played,
        faults: choices.faults(),
        lengths: choices.lengths(),
        kinds: choices.kinds(),
        chosen_kinds: search::kinds(words, &chosen),
    })
}

/// The scenario without what a played failure added to it, if it still has all of that.
fn without_played(shown: &Scenario, played: &Played) -> Option<Scenario> {
    let before = language::read(&played.before).ok()?;
    let after = language::read(&played.after).ok()?;
    let mut scenario = shown.clone();
    for added in after.entries(&FAULTS).get(before.entries(&FAULTS).len()..)? {
        let faults = scenario.entries_mut(&FAULTS);
        faults.remove(faults.iter().rposition(|fault| fault == added)?);
    }
    if before.entries(&ORDERS) != after.entries(&ORDERS) {
        if shown.entries(&ORDERS) != after.entries(&ORDERS) {
            return None;
        }
        *scenario.entries_mut(&ORDERS) = before.entries(&ORDERS).into();
    }
    Some(scenario)
}

/// The scenario without any fault, and without the orders and payments of a played failure.
fn without_faults(shown: &Scenario, played: Option<&Played>) -> Scenario {
    let mut scenario = shown.clone();
    scenario.entries_mut(&FAULTS).clear();
    if let Some(played) = played
        && let (Ok(before), Ok(after)) =
            (language::read(&played.before), language::read(&played.after))
        && shown.entries(&ORDERS) == after.entries(&ORDERS)
    {
        *scenario.entries_mut(&ORDERS) = before.entries(&ORDERS).into();
    }
    scenario
}

struct Choices<'a> {
    words: &'a Words,
    own: &'a Bounds,
    chosen: &'a Bounds,
}

impl Choices<'_> {
    /// `press` changes the bounds, and returns whether they can be searched.
    fn choice(
        &self,
        label: String,
        is_chosen: bool,
        press: &dyn Fn(&mut Bounds) -> bool,
    ) -> Choice {
        let mut pressed = self.chosen.clone();
        let bounds = press(&mut pressed).then(|| bounds::write(self.own, &pressed));
        Choice { label, is_chosen, bounds }
    }

    fn faults(&self) -> Vec<Choice> {
        let choice = |faults: u32| {
            self.choice(faults.to_string(), self.chosen.faults == faults, &|bounds| {
                bounds.faults = faults;
                true
            })
        };
        (1..=bounds::MAX_FAULTS).map(choice).collect()
    }

    fn lengths(&self) -> Vec<Choice> {
        let words = self.words;
        let longest = words.duration(ANY_UP_TO as i64);
        let label = words.fill("search.choose.any-up-to", &[("length", &longest)]);
        let any = self.choice(label, self.chosen.any_up_to.is_some(), &|bounds| {
            bounds.any_up_to = bounds.any_up_to.xor(Some(ANY_UP_TO));
            true
        });
        let mut offered = self.chosen.clone();
        for length in LENGTHS.iter().chain(&self.own.durations) {
            offered.add_duration(*length);
        }
        let listed = offered.durations.into_iter().map(|length| {
            let is_chosen = self.chosen.durations.contains(&length);
            self.choice(words.duration(length as i64), is_chosen, &|bounds| {
                (1..=MAX_DURATIONS).contains(&toggle(&mut bounds.durations, length))
            })
        });
        [any].into_iter().chain(listed).collect()
    }

    fn kinds(&self) -> Vec<Choice> {
        let choice = |kind: &FaultKind| {
            let label = self.words.get(&format!("search.kind.{}", kind.name()));
            let is_chosen = self.chosen.kinds.contains(kind);
            self.choice(label, is_chosen, &|bounds| toggle(&mut bounds.kinds, *kind) > 0)
        };
        FaultKind::ALL.iter().map(choice).collect()
    }
}

/// Adds an item to a sorted list, or takes it out. Returns the list's new length.
fn toggle<T: Ord>(items: &mut Vec<T>, item: T) -> usize {
    match items.binary_search(&item) {
        Ok(place) => drop(items.remove(place)),
        Err(place) => items.insert(place, item),
    }
    items.len()
}

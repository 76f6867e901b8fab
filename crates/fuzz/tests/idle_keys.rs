//! A warning that a key has no effect must be true, and must say what would make the key apply.

use halfwheel_fuzz::{Rng, pairings, scenario, shrink, varied};
use halfwheel_shop::Report;
use halfwheel_shop::language::{Reason, warnings, write};
use halfwheel_shop::settings::action::ACTIONS;
use halfwheel_shop::settings::common::{KIND, Kind};
use halfwheel_shop::settings::shop::{ORDERS, is_shop};
use halfwheel_shop::settings::{action, part};
use halfwheel_sim::kernel::{Ending, Recorder};
use halfwheel_sim::scenario::{Entry, Scenario, Spec};
use rayon::prelude::*;

const SEEDS: u64 = 150;
const MAX_TURNS: u32 = 2_000;

fn is_in_list(spec: &Spec) -> bool {
    part::lists().any(|list| list.name == spec.table())
}

/// Adds, with random values, the keys and entries that would be warned of.
fn with_idle_keys(base: &Scenario, seed: u64) -> Scenario {
    let mut rng = Rng::new(seed);
    let mut scenario = base.clone();
    for spec in part::settings().filter(|spec| !is_in_list(spec) && base.keys.given(spec).is_none())
    {
        let mut edited = scenario.clone();
        edited.keys.set(spec, rng.value(spec.shape));
        let is_idle = |spec: &Spec| base.keys.given(spec).is_some() || !(spec.applies)(&edited);
        if edited.keys.iter().all(|(spec, _)| is_idle(spec)) && part::check(&edited).is_ok() {
            scenario = edited;
        }
    }
    for list in part::lists() {
        for (index, entry) in base.entries(list).iter().enumerate() {
            for spec in part::settings()
                .filter(|spec| spec.table() == list.name && entry.given(spec).is_none())
            {
                let mut edited = scenario.clone();
                edited.entries_mut(list)[index].set(spec, rng.value(spec.shape));
                if !spec.applies_in(base, entry) && part::check(&edited).is_ok() {
                    scenario = edited;
                }
            }
        }
    }
    let action = Entry::default().with(&action::DO, rng.value(action::DO.spec.shape));
    if !action::DO.spec.applies_in(base, &action)
        && scenario.get_in(&action, &action::DO) != "scale"
    {
        scenario
            .entries_mut(&ACTIONS)
            .push(action.with(&action::AT, rng.value(action::AT.spec.shape)));
    }
    if !is_shop(base) {
        scenario.entries_mut(&ORDERS).push(Entry::default());
    }
    scenario
}

/// Removes the keys and entries that would be warned of.
fn without_idle_keys(scenario: &Scenario) -> Scenario {
    let applying = |entry: &Entry| {
        let mut kept = Entry::default();
        for (spec, value) in entry.iter().filter(|(spec, _)| spec.applies_in(scenario, entry)) {
            kept.set(spec, value.clone());
        }
        kept
    };
    let mut bare = Scenario::default();
    bare.keys = applying(&scenario.keys);
    for list in part::lists() {
        *bare.entries_mut(list) = scenario.entries(list).iter().map(applying).collect();
    }
    bare.entries_mut(&ACTIONS).retain(|entry| entry.given(&action::DO.spec).is_some());
    if !is_shop(scenario) {
        bare.entries_mut(&ORDERS).clear();
    }
    bare
}

/// Returns the report of the run, or of its first `MAX_TURNS` turns if it is longer.
fn report(scenario: &Scenario) -> Report {
    let mut world = halfwheel_shop::world(scenario);
    let ending = (0..MAX_TURNS).find_map(|_| world.step(&mut Recorder::default()));
    Report::of(&world, ending.unwrap_or(Ending::TooManyEvents))
}

fn idle_keys_change_the_report(scenario: &Scenario) -> bool {
    report(scenario) != report(&without_idle_keys(scenario))
}

#[test]
fn keys_that_are_warned_of_never_change_the_report() {
    let mut bases: Vec<_> =
        pairings().into_iter().zip(0..).map(|(pairing, seed)| varied(pairing, seed)).collect();
    bases.extend((0..SEEDS).map(scenario));
    let check = |(seed, base): (usize, &Scenario)| {
        let cluttered = with_idle_keys(base, seed as u64);
        assert!(
            cluttered.keys.iter().count() > base.keys.iter().count() + 20,
            "too few keys were added to\n{base:?}"
        );
        let cluttered_report = report(&cluttered);
        if cluttered_report != report(&without_idle_keys(&cluttered)) {
            let small = shrink(cluttered, idle_keys_change_the_report);
            panic!("an idle key changes the report of\n{}", write(&small));
        }
        cluttered_report.ending
    };
    // A long run is compared only up to `MAX_TURNS`, so enough of the runs must be whole.
    let endings = bases.par_iter().enumerate().map(check);
    let finished = endings.filter(|ending| ending.is_finished()).count();
    assert!(finished >= 360, "only {finished} of {} runs were compared to their end", bases.len());
}

#[test]
fn every_idle_key_has_a_remedy_that_works() {
    let mut rng = Rng::new(0);
    let mut idle_keys = 0;
    for kind in Kind::ALL {
        // `[calls]` needs code, which no remedy can write.
        for spec in part::settings().filter(|spec| !is_in_list(spec) && spec.key != "calls") {
            let mut scenario = Scenario::default().with(&KIND, *kind);
            scenario.keys.set(spec, rng.value(spec.shape));
            if (spec.applies)(&scenario) || part::check(&scenario).is_err() {
                continue;
            }
            idle_keys += 1;
            let found = warnings(&scenario, "");
            let Reason::DoesNotApply(remedies) = &found.listed[0].reason else {
                panic!("{scenario:?}")
            };
            assert!(!remedies.is_empty(), "{scenario:?}");
            for remedy in remedies {
                let mut fixed = scenario.clone();
                for change in remedy {
                    fixed.keys.set(change.spec, change.values[0].clone());
                }
                assert!(part::check(&fixed).is_ok() && (spec.applies)(&fixed), "{fixed:?}");
            }
        }
    }
    assert!(idle_keys >= 255, "only {idle_keys} idle keys were tried");
}

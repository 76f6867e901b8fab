//! A quick slice of what `cargo xtask bench scenarios` runs at length.

use std::collections::BTreeSet;

use halfwheel_fuzz::{
    Depth, Examination, FaultMix, endless_retries, examine, faulted, pairings, scenario, shrink,
    varied,
};
use halfwheel_shop::language::{read, write};
use halfwheel_sim::kernel::Ending;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::FAULTS;
use rayon::prelude::*;

fn assert_no_defect(scenario: Scenario, depth: Depth) -> Examination {
    examine(&scenario, depth).unwrap_or_else(|defect| {
        let small =
            shrink(scenario, |smaller| examine(smaller, depth).is_err_and(|found| found == defect));
        panic!("{defect:?} in\n{}", write(&small));
    })
}

/// How many runs must have reached each check. A run that is too long passes without being
/// checked, so these floors keep a test from passing on nothing. They are about a tenth below the
/// measured counts, because a new setting or starting point changes what each seed generates.
struct Floors {
    finished: usize,
    compared: usize,
    drawn: usize,
}

#[track_caller]
fn assert_floors(runs: &[Examination], floors: Floors) {
    let finished = runs.iter().filter(|run| run.report.ending.is_finished()).count();
    let compared = runs.iter().filter(|run| run.was_compared).count();
    let drawn = runs.iter().filter(|run| run.was_drawn).count();
    assert!(
        finished >= floors.finished && compared >= floors.compared && drawn >= floors.drawn,
        "of {} runs, {finished} finished, {compared} were compared and {drawn} were drawn",
        runs.len()
    );
}

#[test]
fn every_pairing_takes_random_settings_and_faults() {
    let check = |(seed, pairing)| {
        assert_no_defect(varied(pairing, seed as u64), Depth::for_seed(seed as u64))
    };
    let runs: Vec<_> = pairings().into_par_iter().enumerate().map(check).collect();
    assert_floors(&runs, Floors { finished: 245, compared: 24, drawn: 26 });
}

#[test]
fn random_scenarios_of_every_kind_have_no_defect() {
    let check = |seed| assert_no_defect(scenario(seed), Depth::Everything);
    let runs: Vec<_> = (0..40).into_par_iter().map(check).collect();
    assert_floors(&runs, Floors { finished: 35, compared: 29, drawn: 34 });
}

#[test]
fn endless_retries_get_a_verdict_under_random_settings_and_faults() {
    let scenarios = endless_retries()
        .into_par_iter()
        .flat_map_iter(|shop| (0..3).map(move |seed| varied(shop.clone(), seed)));
    let ending_of = |scenario: Scenario| {
        let ending = assert_no_defect(scenario.clone(), Depth::Replay).report.ending;
        assert_ne!(ending, Ending::TooManyEvents, "{}", write(&scenario));
        ending
    };
    // A random fault or `until` can stop a run before its retry begins, and then it proves nothing.
    let settled = scenarios.map(ending_of).filter(|ending| *ending == Ending::Settled).count();
    assert!(settled >= 14, "only {settled} runs retried until they settled");
}

#[test]
fn a_seed_always_gives_the_same_scenario_and_seeds_differ() {
    let texts = || (0..20).map(|seed| write(&scenario(seed))).collect::<Vec<_>>();
    assert_eq!(texts(), texts());
    assert_eq!(BTreeSet::from_iter(texts()).len(), 20);
}

#[test]
fn shrinking_keeps_only_what_the_defect_needs() {
    let large = read(
        "publish = 'tcc'\nlatency = '9ms'\norder = [{ at = '1s' }, { local = 'throw', at = '2s' }]",
    )
    .unwrap();
    let has_absent_order = |scenario: &Scenario| {
        halfwheel_shop::report(scenario).orders().iter().any(|order| order.status == "absent")
    };
    assert_eq!(shrink(large, has_absent_order), read("order = [{ local = 'throw' }]").unwrap());
}

#[test]
fn sound_designs_keep_every_promise_through_faults_that_pass() {
    let orders = "order = [{}, { at = '20ms' }, { at = '3s', local = 'throw' }]";
    for design in [
        "publish = '2pc'",
        "publish = '2pc'\norders.instances = 2",
        "publish = 'tcc'\ntcc = { fence = true, undo = 'blind' }",
        "publish = 'saga'\nsaga = { fence = true, undo = 'blind' }",
        "publish = 'saga'\nsaga = { fence = true, pending = true }",
        "publish = 'outbox'\nstock.dedupe = 'unique-key'",
        "publish = 'outbox'\n\
         stock.dedupe = 'unique-key'\n\
         outbox = { relays = 2, claim = true, confirm = true }",
    ] {
        let base = read(&format!("{design}\n{orders}")).unwrap();
        let run = |seed| {
            let scenario = faulted(base.clone(), FaultMix::Transient, seed);
            let report = halfwheel_shop::report(&scenario);
            assert!(report.broken.is_empty(), "a promise is broken by\n{}", write(&scenario));
            // Most promises are judged only at the end, so an unfinished run proves little.
            assert!(report.ending.is_finished(), "the run does not finish:\n{}", write(&scenario));
            report.unused_faults.len() < scenario.entries(&FAULTS).len()
        };
        let with_faults = (0..60).into_par_iter().map(run).filter(|&has_fault| has_fault).count();
        assert!(with_faults >= 48, "a fault took effect in only {with_faults} runs of\n{design}");
    }
}

//! A quick slice of what `cargo xtask bench scenarios` runs at length.

use std::collections::BTreeSet;

use halfwheel_engine::Scenario;
use halfwheel_engine::kernel::Ending;
use halfwheel_engine::scenario::{read, write};
use halfwheel_fuzz::{
    Depth, FaultMix, endless_retries, examine, faulted, pairings, scenario, shrink, varied,
};
use rayon::prelude::*;

fn assert_no_defect(scenario: Scenario, depth: Depth) {
    if let Err(defect) = examine(&scenario, depth) {
        let small =
            shrink(scenario, |smaller| examine(smaller, depth).is_err_and(|found| found == defect));
        panic!("{defect:?} in\n{}", write(&small));
    }
}

#[test]
fn every_pairing_takes_random_settings_and_faults() {
    pairings().into_par_iter().enumerate().for_each(|(seed, pairing)| {
        assert_no_defect(varied(pairing, seed as u64), Depth::for_seed(seed as u64))
    });
}

#[test]
fn random_scenarios_of_every_kind_have_no_defect() {
    (0..40).into_par_iter().for_each(|seed| assert_no_defect(scenario(seed), Depth::Everything));
}

#[test]
fn endless_retries_get_a_verdict_under_random_settings_and_faults() {
    endless_retries().into_par_iter().for_each(|shop| {
        for scenario in (0..3).map(|seed| varied(shop.clone(), seed)) {
            let ending = examine(&scenario, Depth::Replay).map(|report| report.ending);
            assert!(
                matches!(ending, Ok(Ending::Settled | Ending::Quiet | Ending::Until)),
                "{}",
                write(&scenario)
            );
        }
    });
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
        halfwheel_engine::report(scenario).orders().iter().any(|order| order.status == "absent")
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
        "publish = 'outbox'\nstock.dedupe = 'unique-key'\noutbox = { relays = 2, claim = true, confirm = true }",
    ] {
        let base = read(&format!("{design}\n{orders}")).unwrap();
        let breaks = |scenario: &Scenario| !halfwheel_engine::report(scenario).broken.is_empty();
        let scenarios =
            (0..60).into_par_iter().map(|seed| faulted(base.clone(), FaultMix::Transient, seed));
        if let Some(broken) = scenarios.find_first(breaks) {
            panic!("a promise is broken by\n{}", write(&broken));
        }
    }
}

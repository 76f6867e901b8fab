//! Seeded mixtures of faults and operators' actions.

use halfwheel_shop::{Run, promise};
use halfwheel_sim::promise::Promise;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::BROKERS;
use crate::support::read;

fn outage(kinds: &'static [&str], nodes: &'static [&str]) -> impl Strategy<Value = String> {
    (select(kinds), select(nodes), 0..6_000, select(&["10ms", "2s", "50s", "3m"][..])).prop_map(
        |(kind, node, at, lasts)| {
            format!("{{ kind = '{kind}', node = '{node}', at = '{at}ms', for = '{lasts}' }}")
        },
    )
}

fn consumer_fault() -> impl Strategy<Value = String> {
    prop_oneof![
        outage(&["crash", "power-loss", "pause"], &["stock", "stock-2", "stock-db", "redis"]),
        (select(&["drop", "delay", "duplicate"][..]), select(&["deliver", "ack"][..]), 1..4)
            .prop_map(|(kind, message, nth)| format!(
                "{{ kind = '{kind}', message = '{message}', nth = {nth} }}"
            )),
        (select(&["throw", "slow"][..]), select(&["dedupe", "deduct", "write-cache"][..]), 1..4)
            .prop_map(|(kind, step, nth)| format!(
                "{{ kind = '{kind}', step = '{step}', nth = {nth} }}"
            )),
    ]
}

fn scale() -> impl Strategy<Value = String> {
    (0..6_000, 1..5)
        .prop_map(|(at, count)| format!("{{ do = 'scale', at = '{at}ms', instances = {count} }}"))
}

fn list(items: impl Strategy<Value = String>, most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(items, 0..=most).prop_map(|items| items.join(", "))
}

/// The promises that a scenario breaks. Also draws the panels at a few instants, which must not
/// panic.
fn broken(text: &str) -> Vec<Promise> {
    let run = Run::new(&read(text));
    for at in [1_000, 5_000, 60_000, run.report.end_ms] {
        run.moment(u32::MAX, at);
    }
    assert!(run.report.ending.is_finished(), "{text}");
    run.report.broken.iter().map(|(breach, _)| breach.promise).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_key_that_commits_with_the_work_survives_any_failure_of_the_consumer(
        broker in select(&BROKERS[..]),
        dedupe in select(&["unique-key", "unique-key-then-redis"][..]),
        retry in select(&["broker", "ladder"][..]),
        faults in list(consumer_fault(), 5),
        actions in list(scale(), 3),
    ) {
        let text = format!(
            "publish = 'write-then-send'\nbroker = '{broker}'\norder = [{{ count = 5 }}]
            kafka.dead_letter_topic = true
            stock = {{ instances = 2, dedupe = '{dedupe}', retry = '{retry}' }}\n\
                fault = [{faults}]\naction = [{actions}]"
        );
        prop_assert_eq!(broken(&text), [], "{}", text);
    }

    #[test]
    fn a_synchronous_slave_that_takes_over_has_every_order(
        broker in select(&BROKERS[..2]),
        kind in select(&["crash", "power-loss", "disk-loss"][..]),
        at in 0..6_000,
        fails_over in 0..70_000,
        faults in list(consumer_fault(), 2),
    ) {
        let loss = format!("{{ kind = '{kind}', node = 'broker', at = '{at}ms' }}");
        let action = format!("{{ do = 'fail-over', at = '{fails_over}ms' }}");
        let text = format!(
            "broker = '{broker}'\nrocketmq.replication = 'sync'\n\
             order = [{{ count = 6, takes = '900ms' }}]
            stock = {{ instances = 2, dedupe = 'unique-key' }}\nfault = [{loss}, {faults}]\n\
                action = [{action}]"
        );
        prop_assert_eq!(broken(&text), [], "{}", text);
    }

    #[test]
    fn no_mix_of_losses_on_master_and_slave_deducts_twice(
        replication in select(&["async", "sync"][..]),
        faults in list(outage(&["crash", "power-loss", "disk-loss", "pause"], &["broker", "broker-slave"]), 5),
        fails_over in 0..200_000,
    ) {
        let text = format!(
            "rocketmq.replication = '{replication}'\norder = [{{ count = 12, every = '700ms' }}]\n\
             stock.dedupe = 'unique-key'
            fault = [{faults}]\naction = [{{ do = 'fail-over', at = '{fails_over}ms' }}]"
        );
        prop_assert!(!broken(&text).contains(&promise::NO_DUPLICATE), "{}", text);
    }
}

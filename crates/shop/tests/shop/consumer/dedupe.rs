//! Each wrong way to dedupe fails in its own way, and a key that commits with the work survives
//! them all.

use super::{BROKERS, on, outcomes};
use crate::support::{assert_holds, assert_times, broken, first, run};

const POLICIES: [&str; 6] = [
    "none",
    "unique-key",
    "look-then-write",
    "redis-first",
    "redis-then-unique-key",
    "unique-key-then-redis",
];

/// Asserts that each policy breaks `promise` if it is among `wrong`, and otherwise deducts once.
#[track_caller]
fn only_these_break(wrong: &[&str], promise: &str, brokers: &[&str], keys: &str) {
    for (broker, policy) in
        brokers.iter().flat_map(|broker| POLICIES.map(|policy| (broker, policy)))
    {
        let report = on(broker, &format!("stock.dedupe = '{policy}'\n{keys}"));
        let expected = Vec::from_iter(wrong.contains(&policy).then(|| format!("{promise} A")));
        assert_eq!(broken(&report), expected, "{policy} on {broker}");
        assert!(!expected.is_empty() || first(&report).deductions == 1, "{policy} on {broker}");
    }
}

#[test]
fn a_crash_after_the_deduction_repeats_it_only_with_no_dedupe() {
    let crash = "fault = [{ kind = 'crash', node = 'stock', after = 'deduct', for = '5s' }]";
    only_these_break(&["none"], "no-duplicate", &BROKERS, crash);
}

#[test]
fn a_key_set_first_takes_the_retry_for_a_duplicate() {
    let throw = "fault = [{ kind = 'throw', step = 'deduct' }]";
    only_these_break(&["redis-first", "redis-then-unique-key"], "no-loss", &BROKERS, throw);
    let report = on("rocketmq-5", &format!("stock.dedupe = 'redis-first'\n{throw}"));
    assert_eq!(outcomes(&report), ["failed", "skipped"]);
}

#[test]
fn deleting_the_key_on_error_fixes_an_exception_but_not_a_crash() {
    only_these_break(
        &[],
        "",
        &BROKERS,
        "stock.delete_on_error = true\nfault = [{ kind = 'throw', step = 'deduct' }]",
    );
    let crash = "stock.delete_on_error = true\nstock.takes = '1s'
        fault = [{ kind = 'crash', node = 'stock', at = '500ms', for = '5s' }]";
    only_these_break(&["redis-first", "redis-then-unique-key"], "no-loss", &BROKERS, crash);
}

#[test]
fn a_retry_that_comes_after_the_ttl_gets_through() {
    let keys = "stock = { dedupe = 'redis-first', redis_ttl = '5s' }\n\
        fault = [{ kind = 'throw', step = 'deduct' }]";
    assert_eq!(outcomes(&run(keys)), ["failed", "deducted"]);
}

#[test]
fn a_copy_that_comes_after_the_ttl_is_new_to_redis() {
    only_these_break(&["none"], "no-duplicate", &BROKERS, "order = [{ resend_at = '4m59s' }]");
    only_these_break(
        &["none", "redis-first"],
        "no-duplicate",
        &BROKERS,
        "order = [{ resend_at = '5m1s' }]",
    );
}

#[test]
fn a_redis_crash_forgets_the_key_unless_it_has_an_append_only_file() {
    for broker in BROKERS {
        let with = |keys: &str, kind: &str, at: &str| {
            let fault =
                format!("fault = [{{ kind = '{kind}', node = 'redis', at = '{at}', for = '1s' }}]");
            broken(&on(broker, &format!("order = [{{ resend_at = '20s' }}]\n{keys}\n{fault}")))
        };
        let first = "stock.dedupe = 'redis-first'";
        let logged = "stock.dedupe = 'redis-first'\nredis.append_only = true";
        assert_eq!(with(first, "crash", "5s"), ["no-duplicate A"]);
        assert_eq!(with(logged, "crash", "500ms"), [""; 0]);
        assert_eq!(with(logged, "power-loss", "500ms"), ["no-duplicate A"]);
        assert_eq!(with(logged, "power-loss", "5s"), [""; 0]);
        assert_eq!(with("stock.dedupe = 'redis-then-unique-key'", "crash", "5s"), [""; 0]);
        assert_eq!(with("stock.dedupe = 'unique-key-then-redis'", "disk-loss", "5s"), [""; 0]);
    }
}

#[test]
fn a_cache_can_be_done_without_but_a_gate_cannot() {
    for kind in ["crash", "pause"] {
        let fault = format!(
            "order = [{{ resend_at = '9s' }}]\nfault = [{{ kind = '{kind}', node = 'redis' }}]"
        );
        assert_eq!(
            outcomes(&run(&format!("stock.dedupe = 'unique-key-then-redis'\n{fault}"))),
            ["deducted", "skipped"]
        );
    }
    let report = run(
        "stock.dedupe = 'redis-first'\nfault = [{ kind = 'crash', node = 'redis', for = '20s' }]",
    );
    assert_eq!(outcomes(&report), ["failed", "failed", "deducted"]);
}

#[test]
fn simultaneous_copies_both_look_and_find_nothing() {
    let wrong = ["none", "look-then-write"];
    let brokers = ["rocketmq-5", "rocketmq-4", "rabbitmq", "pulsar"];
    only_these_break(
        &wrong,
        "no-duplicate",
        &brokers,
        "stock.threads = 2\nrabbitmq.prefetch = 1\nfault = [{ kind = 'duplicate', message = 'send' }]",
    );
    // One Kafka thread reads a partition, so copies meet only when a slow member has been replaced.
    let replaced = "stock.instances = 2\nkafka.max_poll_interval = '20s'\nstock.redis_ttl = '1h'
        fault = [{ kind = 'slow', step = 'deduct', by = '30s' }]";
    only_these_break(&wrong, "no-duplicate", &["kafka"], replaced);
}

#[test]
fn a_message_id_does_not_survive_a_resend() {
    only_these_break(
        &POLICIES,
        "no-duplicate",
        &BROKERS,
        "stock.dedupe_by = 'message-id'\norder = [{ resend_at = '5s' }]",
    );
    let redelivered = "stock.dedupe_by = 'message-id'
        fault = [{ kind = 'crash', node = 'stock', after = 'deduct', for = '5s' }]";
    only_these_break(&["none"], "no-duplicate", &BROKERS, redelivered);
}

#[test]
fn a_key_inserted_last_guards_the_deduction_but_not_the_email() {
    for (broker, (key, emails)) in ["rocketmq-5", "rabbitmq", "pulsar"]
        .iter()
        .flat_map(|b| [(b, ("last", 2)), (b, ("first", 1))])
    {
        let stock = format!(
            "stock = {{ instances = 2, queues = 2, dedupe = 'unique-key', email = true, key = '{key}' }}"
        );
        let report =
            on(broker, &format!("{stock}\nfault = [{{ kind = 'duplicate', message = 'send' }}]"));
        let order = first(&report);
        assert_eq!(order.deliveries_ms, [order.deliveries_ms[0]; 2]);
        assert_eq!((order.deductions, order.emails), (1, emails), "key {key} on {broker}");
    }
}

#[test]
fn the_consumer_outruns_the_commit_and_the_retry_finds_the_order() {
    let report = run(
        "publish = 'send-inside-transaction'\nstock.look_up = true\norder = [{ takes = '500ms' }]",
    );
    assert_holds(&report);
    assert_eq!(outcomes(&report), ["failed", "deducted"]);
    assert_times(&first(&report).deliveries_ms, &[0, 10_000]);
}

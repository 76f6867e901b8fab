//! What the search discovers, and that merging equal worlds hides nothing.

use halfwheel_shop::promise::*;
use halfwheel_shop::settings::shop::{BrokerProduct, Delay, Publish};
use halfwheel_shop::{language, report, search};
use halfwheel_sim::promise::Promise;
use halfwheel_sim::search::{Limit, SearchReport, Verdict};

use crate::support::read;

pub const UNIQUE_KEY: &str = "stock.dedupe = 'unique-key'\n";
const EVERY_KIND: &str = "search.kinds = ['drop', 'delay', 'duplicate', 'throw', 'slow', 'crash', 'power-loss', \
                          'disk-loss', 'pause', 'partition', 'clock']\n";

/// Searches a scenario. Also asserts that each failure, written out and read back, breaks its
/// promise and that every fault fires.
#[track_caller]
pub fn search(text: &str, faults: u32) -> SearchReport {
    let found = search::start(&read(text), faults).finish();
    for (promise, verdict) in &found.promises {
        let Some(failure) = verdict.failure() else { continue };
        let written = language::write(&failure.scenario);
        let replayed = report(&read(&written));
        assert!(
            replayed.breaks(*promise) && replayed.unused_faults.is_empty(),
            "{promise:?} in\n{written}"
        );
    }
    found
}

/// The fewest faults that break a promise; `None` if it holds.
#[track_caller]
pub fn fewest(found: &SearchReport, promise: Promise) -> Option<u32> {
    assert_ne!(found.verdict(promise), Some(&Verdict::Open), "{found:?}");
    found.verdict(promise).expect("the promise is made").failure().map(|failure| failure.faults)
}

pub fn failure_text(found: &SearchReport, promise: Promise) -> String {
    language::write(
        &found.verdict(promise).and_then(Verdict::failure).expect("it is broken").scenario,
    )
}

#[track_caller]
pub fn assert_all_hold(found: &SearchReport) {
    assert!(found.promises.iter().all(|(_, verdict)| *verdict == Verdict::Holds), "{found:?}");
}

#[test]
fn one_fault_duplicates_a_half_message_without_dedupe() {
    let found = search("", 1);
    assert_eq!(
        [NO_DUPLICATE, NO_LOSS, NO_GHOST].map(|promise| fewest(&found, promise)),
        [Some(1), None, None]
    );
}

#[test]
fn a_half_message_with_a_unique_key_survives_two_faults() {
    assert_all_hold(&search(UNIQUE_KEY, 2));
}

#[test]
fn one_fault_breaks_each_design_with_two_writes() {
    for (design, promise) in [
        ("publish = 'send-then-write'", NO_GHOST),
        ("publish = 'write-then-send'", NO_LOSS),
        ("publish = 'send-inside-transaction'", NO_GHOST),
        (
            "publish = 'kafka-transaction'\nstock.isolation = 'read-committed'\n\
             kafka.commit_order = 'db-first'",
            NO_LOSS,
        ),
        (
            "publish = 'kafka-transaction'\nstock.isolation = 'read-committed'\n\
             kafka.commit_order = 'kafka-first'",
            NO_GHOST,
        ),
    ] {
        let found = search(&format!("{UNIQUE_KEY}{design}"), 1);
        assert_eq!(
            found.verdict(promise).and_then(Verdict::failure).map(|failure| failure.faults),
            Some(1),
            "{design}"
        );
    }
}

#[test]
fn an_outbox_with_a_unique_key_survives_two_faults() {
    assert_all_hold(&search(&format!("{UNIQUE_KEY}publish = 'outbox'"), 2));
}

#[test]
fn no_row_means_rollback_loses_an_order() {
    let found = search(&format!("{UNIQUE_KEY}orders.check = 'row-or-rollback'"), 2);
    assert_eq!(fewest(&found, NO_LOSS), Some(2), "{found:?}");
}

#[test]
fn a_redis_key_set_before_the_work_loses_it_and_one_set_after_does_not() {
    assert_eq!(fewest(&search("stock.dedupe = 'redis-first'", 1), NO_LOSS), Some(1));
    assert_all_hold(&search("stock.dedupe = 'unique-key-then-redis'", 1));
}

#[test]
fn one_fault_repeats_a_kafka_output_unless_it_is_in_a_transaction() {
    let processor = "kind = 'kafka'\nprocessor.inputs = 1\n";
    assert_all_hold(&search(processor, 1));
    assert_eq!(
        fewest(
            &search(&format!("{processor}processor.guarantee = 'at-least-once'"), 1),
            EXACTLY_ONCE
        ),
        Some(1)
    );
}

#[test]
fn one_late_message_breaks_tcc_and_a_saga_unless_they_have_a_fence() {
    for (design, promise) in [("tcc", NOTHING_STUCK), ("saga", NO_GHOST)] {
        let text = format!("publish = '{design}'\nsearch.kinds = ['delay']\n");
        assert_eq!(fewest(&search(&text, 1), promise), Some(1));
        assert_all_hold(&search(&format!("{text}{design}.fence = true\nsaga.pending = true"), 2));
    }
}

#[test]
fn a_saga_can_undo_a_paid_order_unless_it_is_pending() {
    assert_eq!(fewest(&search("publish = 'saga'\nsaga.fence = true", 1), PAID_KEPT), Some(1));
}

#[test]
fn one_crash_loses_a_timer_that_is_only_in_memory() {
    assert_eq!(fewest(&search("publish = 'none'\ndelay = 'wheel'", 1), UNPAID_CANCELLED), Some(1));
}

#[test]
fn a_twenty_minute_outage_outlasts_the_checks() {
    let found = search(&format!("{UNIQUE_KEY}search.durations = ['20m']"), 1);
    assert_eq!(fewest(&found, NO_LOSS), Some(1));
    assert!(report(&read(&failure_text(&found, NO_LOSS))).orders()[0].discarded_ms.is_some());
}

#[test]
fn power_loss_loses_an_order_only_with_asynchronous_flush() {
    let text = format!("{UNIQUE_KEY}search.kinds = ['power-loss']\n");
    assert_eq!(fewest(&search(&text, 1), NO_LOSS), Some(1));
    assert_all_hold(&search(&format!("{text}rocketmq.flush = 'sync'"), 1));
}

#[test]
fn a_scenario_that_fails_by_itself_needs_no_fault() {
    assert_eq!(
        fewest(&search("orders.check = 'always-commit'\n[[order]]\nlocal = 'throw'", 1), NO_GHOST),
        Some(0)
    );
}

#[test]
fn the_order_of_the_settings_does_not_change_the_failure() {
    let faults = |durations| {
        let text =
            failure_text(&search(&format!("search.durations = {durations}"), 1), NO_DUPLICATE);
        text[text.find("[[fault]]").unwrap()..].to_owned()
    };
    assert_eq!(faults("['90s', '5s', '5s']"), faults("['5s', '90s']"));
}

#[test]
fn a_plain_enumeration_gives_the_same_report() {
    let short = "search.durations = ['40s']\n";
    for (text, faults) in [
        (short.into(), 2),
        (format!("{short}orders.check = 'row-or-rollback'\nbroker = 'rocketmq-4'"), 2),
        (format!("{short}settle = '45s'"), 2),
        (format!("{short}search.events = 40"), 2),
        (format!("{short}until = '70s'"), 2),
        (
            format!(
                "{short}search.kinds = ['drop', 'throw']\n[[fault]]\nkind = 'drop'\nmessage = 'end'"
            ),
            3,
        ),
        (format!("{EVERY_KIND}order = [{{}}, {{ at = '20ms' }}]"), 1),
        (format!("{short}publish = 'none'\ndelay = 'wheel'"), 2),
        (
            format!(
                "{short}publish = 'outbox'\nbroker = 'rabbitmq'\nsearch.kinds = ['drop', 'crash']"
            ),
            2,
        ),
        (
            format!(
                "{short}kind = 'kafka'\nprocessor.inputs = 1\nsearch.kinds = ['drop', 'throw']"
            ),
            2,
        ),
    ] {
        assert_eq!(
            search(&text, faults),
            search::start_without_memo(&read(&text), faults).finish(),
            "{text}"
        );
    }
}

#[test]
fn a_plain_enumeration_agrees_on_every_design_broker_and_delay() {
    let designs = Publish::NAMES.iter().map(|name| format!("publish = '{name}'"));
    let brokers = BrokerProduct::NAMES
        .iter()
        .map(|name| format!("publish = 'write-then-send'\nbroker = '{name}'"));
    let delays = Delay::NAMES.iter().map(|name| format!("publish = 'none'\ndelay = '{name}'"));
    for text in designs.chain(brokers).chain(delays).filter(|text| language::read(text).is_ok()) {
        assert_eq!(
            search(&text, 1),
            search::start_without_memo(&read(&text), 1).finish(),
            "{text}"
        );
    }
}

#[test]
fn slices_and_threads_give_the_same_report() {
    let scenario = read("search.durations = ['40s']");
    let whole = search::start(&scenario, 2).finish();
    let mut sliced = search::start(&scenario, 2);
    let mut threaded = search::start(&scenario, 2);
    while !sliced.is_over() {
        sliced.advance(7);
    }
    while !threaded.is_over() {
        std::thread::scope(|scope| {
            for share in threaded.branches().chunks_mut(9).rev() {
                scope.spawn(|| {
                    for branch in share.iter_mut().rev() {
                        branch.advance(u32::MAX);
                    }
                });
            }
        });
        threaded.advance(0);
    }
    assert_eq!([sliced.report(), threaded.report()], [whole.clone(), whole]);
}

#[test]
fn a_stopped_search_keeps_its_failures_and_leaves_the_rest_open() {
    let mut search = search::start(&read(""), 3);
    while search.progress().faults < 2 {
        search.advance(100);
    }
    let found = search.report();
    assert_eq!((found.limit, fewest(&found, NO_DUPLICATE)), (Some(Limit::Stopped), Some(1)));
    assert_eq!(found.verdict(NO_LOSS), Some(&Verdict::Open));
}

#[test]
fn a_run_cut_off_by_until_leaves_promises_open() {
    let found = search(&format!("{UNIQUE_KEY}until = '20s'"), 1);
    assert_eq!(
        (found.limit, found.verdict(NO_LOSS)),
        (Some(Limit::Unfinished), Some(&Verdict::Open))
    );
}

#[test]
fn an_endless_retry_ends_with_its_failure_and_the_rest_open() {
    let endless = "fault = [{ kind = 'throw', step = 'deduct', nth = 'all' }, \
                   { kind = 'drop', message = 'send-back', nth = 'all' }, \
                   { kind = 'drop', message = 'retry-send', nth = 'all' }]";
    let found = search(&format!("{UNIQUE_KEY}settle = '5m'\nsearch.events = 50\n{endless}"), 1);
    assert_eq!((found.limit, fewest(&found, NO_LOSS)), (Some(Limit::Events), Some(0)));
    assert_eq!(found.verdict(NO_GHOST), Some(&Verdict::Open));
}

#[test]
fn a_search_with_nothing_to_try_is_refused() {
    for (text, key) in [
        ("search.kinds = []", "problem.search-needs-kinds"),
        ("search.durations = []", "problem.search-needs-durations"),
    ] {
        assert_eq!(language::read(text).unwrap_err().key, key);
    }
}

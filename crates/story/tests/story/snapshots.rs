//! Whole stories of starting points, a line for each step, compared with the files in `snapshots/`.
//!
//! After an intended change, run the tests with `INSTA_UPDATE=always` and read the diff. Each test
//! also states its verdict, so that refreshing a snapshot cannot hide a change of outcome.

use halfwheel_shop::promise::*;
use halfwheel_sim::promise::Promise;
use halfwheel_story::Session;
use halfwheel_text::{Lang, Words, clock};

/// Checks the first variant of a starting point: the promises that it breaks, and its story.
#[track_caller]
fn check(id: &str, languages: &[Lang], expected_broken: &[Promise]) {
    let session = crate::start(id);
    let report = &session.run().report;
    assert!(report.ending.is_finished());
    let broken: Vec<_> = report.broken.iter().map(|(breach, _)| breach.promise).collect();
    assert_eq!(broken, expected_broken);

    let mut settings = insta::Settings::clone_current();
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for &lang in languages {
        let story = story(&session, lang);
        settings.bind(|| insta::assert_snapshot!(format!("{id}-{}", lang.code()), story));
    }
}

fn story(session: &Session, lang: Lang) -> String {
    let words = Words::built_in(lang);
    let narrator = session.narrator(&words);
    let lines = session.story().beats.iter().map(|beat| {
        let time = clock(beat.begins as i64);
        let label = narrator.label(beat);
        let sentence = narrator.sentence(beat).plain();
        format!("{time} [{label}] {sentence}\n")
    });
    lines.collect()
}

#[test]
fn a_check_back_makes_up_for_a_lost_rocketmq_commit() {
    check("commit-lost", &Lang::ALL, &[]);
}

#[test]
fn a_half_message_is_lost_when_its_checks_run_out() {
    check("checks-run-out", &[Lang::En], &[NO_LOSS]);
}

#[test]
fn a_message_committed_twice_is_deducted_twice() {
    check("committed-twice", &[Lang::En], &[NO_DUPLICATE]);
}

#[test]
fn a_power_cut_loses_a_half_message_that_was_not_flushed() {
    check("power-cut", &[Lang::En], &[NO_LOSS]);
}

#[test]
fn a_crash_between_the_write_and_the_send_loses_the_message() {
    check("write-first", &[Lang::En], &[NO_LOSS]);
}

#[test]
fn an_outbox_relay_that_crashes_sends_twice() {
    check("outbox-sent-twice", &Lang::ALL, &[NO_DUPLICATE]);
}

#[test]
fn a_dedupe_key_set_before_the_work_loses_the_retry() {
    check("redis-first", &[Lang::En], &[NO_LOSS]);
}

#[test]
fn kafka_fences_a_zombie_producer() {
    check("kafka-zombie", &Lang::ALL, &[]);
}

#[test]
fn a_pulsar_transaction_is_atomic() {
    check("pulsar-transaction", &[Lang::En], &[]);
}

#[test]
fn rabbitmq_expires_only_the_head_of_a_queue() {
    check("expiry-at-the-head", &[Lang::En], &[NOT_LATE]);
}

#[test]
fn a_timeout_removed_from_redis_is_lost_in_a_crash() {
    check("removed-then-lost", &[Lang::En], &[UNPAID_CANCELLED]);
}

#[test]
fn a_tcc_try_that_follows_its_cancel_reserves_for_good() {
    check("cancel-overtakes-try", &[Lang::En], &[NOTHING_STUCK]);
}

#[test]
fn a_wheel_in_memory_loses_its_timeouts_in_a_crash() {
    check("wheel-crash", &[Lang::En], &[UNPAID_CANCELLED]);
}

#[test]
fn a_task_waits_out_its_rounds_on_a_wheel() {
    check("rounds", &Lang::ALL, &[]);
}

//! Stories tell causes before effects, and agree with the report.

use halfwheel_shop::{Run, language, promise, search};
use halfwheel_story::Session;
use halfwheel_text::{Lang, Words};

use crate::{open, start};

/// Returns the story in English, a line for each step.
fn told(session: &Session) -> String {
    let words = Words::built_in(Lang::En);
    let narrator = session.narrator(&words);
    session.story().beats.iter().map(|beat| narrator.sentence(beat).plain() + "\n").collect()
}

#[track_caller]
fn assert_tells_in_order(text: &str, phrases: &[&str]) {
    let story = told(&open(text));
    let mut rest = &story[..];
    for phrase in phrases {
        rest = rest
            .split_once(phrase)
            .unwrap_or_else(|| panic!("no {phrase:?} in its place in\n{story}"))
            .1;
    }
}

#[test]
fn a_commit_whose_reply_is_lost_is_told() {
    let fault =
        "{ kind = 'partition', between = ['orders', 'orders-db'], at = '78ms', for = '5s' }";
    let text = format!("orders.on_exception = 'rollback'\nfault = [{fault}]");
    assert_tells_in_order(
        &text,
        &["The commit takes effect", "gets an exception", "never deducted"],
    );
}

#[test]
fn a_commit_is_told_before_the_crash_that_follows_it() {
    for at in ["after = 'local-commit'", "at = '76ms'", "at = '80ms'"] {
        let text = format!("fault = [{{ kind = 'crash', node = 'orders-db', {at}, for = '5s' }}]");
        assert_tells_in_order(&text, &["commit", "The orders database crashes", "running again"]);
    }
}

#[test]
fn each_failure_found_in_the_opening_scenario_is_told_in_order_of_turns() {
    let found = search::start(&start("opening").written, 1).finish();
    let failures: Vec<_> =
        found.promises.iter().filter_map(|(_, verdict)| verdict.failure()).collect();
    assert!(!failures.is_empty());
    for failure in failures {
        let session = open(&language::write(&failure.scenario));
        assert!(session.story().beats.is_sorted_by_key(|beat| beat.turn), "{}", told(&session));
    }
}

#[test]
fn a_power_loss_says_what_it_took_and_no_later_step_denies_it() {
    for (broker, loss) in
        [("rocketmq-5", "1 unflushed record is gone"), ("kafka", "1 unflushed record is lost")]
    {
        let fault = "{ kind = 'power-loss', node = 'broker', after = 'send', for = '5s' }";
        let text = format!("publish = 'outbox'\nbroker = '{broker}'\nfault = [{fault}]");
        assert_tells_in_order(&text, &["loses power", loss]);
        assert!(!told(&open(&text)).contains("broker has A"));
    }
}

#[test]
fn the_count_of_repeats_agrees_with_the_report() {
    let queue = "publish = 'write-then-send'\nbroker = 'rabbitmq'\nrabbitmq.queue_type = 'classic'";
    let session = open(&format!("{queue}\nfault = [{{ kind = 'crash', node = 'stock-db' }}]"));
    let story = told(&session).replace(',', "");
    let deliveries = session.run().report.orders()[0].deliveries_ms.len();
    assert!(deliveries > 300_000);
    // The first delivery and the first retry have steps of their own.
    assert!(story.contains(&format!("{} more times until 6:00:00", deliveries - 2)), "{story}");
    assert!(story.contains(&format!("delivered {deliveries} times")), "{story}");
}

#[test]
fn a_story_that_is_cut_short_says_so_beside_its_verdict() {
    let session = open(
        "publish = 'write-then-send'
        broker = 'rabbitmq'
        delay = 'redis-zset'
        rabbitmq.dead_letter_exchange = false
        stock = { units = 0, threads = 20 }
        order = [{ count = 10000, every = '10ms' }]",
    );
    assert!(session.run().events_cut);
    assert!(
        told(&session).contains("0 for manual handling. The run is too long to show in full"),
        "{}",
        told(&session)
    );
}

#[test]
fn a_repeated_email_is_named_in_the_verdict() {
    let shop = "stock = { email = true, dedupe = 'unique-key', key = 'last' }";
    let text =
        format!("{shop}\nfault = [{{ kind = 'duplicate', message = 'deliver', by = '1s' }}]");
    let session = open(&text);
    assert!(
        session.run().report.broken.is_empty() && !told(&session).contains("every promise holds")
    );
    assert_tells_in_order(&text, &["The email for order A was sent 2 times"]);
}

#[test]
fn a_promise_that_nothing_tested_is_not_said_to_hold() {
    let untested =
        |text: &str| Run::new(&language::read(text).unwrap()).untested().collect::<Vec<_>>();
    assert_eq!(untested("delay = 'wheel'"), [promise::PAID_KEPT]);
    assert_eq!(untested("delay = 'wheel'\norder = [{}, { pay_at = '1m' }]"), []);
    assert_tells_in_order("delay = 'wheel'", &["Not tested here: paid is not cancelled"]);
}

#[test]
fn a_late_payment_is_told_to_owe_a_refund() {
    assert_tells_in_order(
        "delay = 'wheel'\norder = [{ pay_at = '16m' }]",
        &["gives back the 1 unit", "owes a refund"],
    );
}

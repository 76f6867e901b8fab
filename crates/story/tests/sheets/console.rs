//! The operator's console, and the listing.

use halfwheel_story::Session;
use halfwheel_story::frame::Presenter;
use halfwheel_story::panes::{console, listing};
use halfwheel_story::sheets::inspect;
use halfwheel_view::pane::{Dashboard, Line};
use halfwheel_view::sheet::Inspect;
use halfwheel_view::state::Value;

use crate::{apply, english, open, start};

fn at_the_end(session: &Session) -> Dashboard {
    console(session, &english(), session.last_step())
}

#[test]
fn every_broker_names_the_consumers_of_a_queue() {
    for (broker, expected) in [
        ("rocketmq-5", "Stock 1"),
        ("kafka", "Stock 1"),
        ("rabbitmq", "Stock 1, Stock 2"),
        ("pulsar", "Stock 1, Stock 2"),
    ] {
        let text = format!("publish = 'write-then-send'\nbroker = '{broker}'\nstock.instances = 2");
        let (_, queues) = &at_the_end(&open(&text)).tables[0];
        assert_eq!(queues.rows[0].values[4], Value::Text(expected.into()), "{broker}");
    }
}

#[test]
fn a_replay_in_dead_letters_deducts_the_stock_on_every_broker() {
    for variant in 0..4 {
        let session = start("dead-letters", variant);
        assert_eq!(session.run().report.orders()[0].deductions, 0);
        let offers = at_the_end(&session).offers;
        let (replay, obstacle) =
            offers.iter().find(|(offer, _)| offer.label.starts_with("Replay")).unwrap();
        assert_eq!(*obstacle, None);
        let (replayed, _) = apply(&session, session.last_step(), &replay.edit);
        assert_eq!(replayed.run().report.orders()[0].deductions, 1, "variant {variant}");
        assert_eq!(at_the_end(&replayed).alerts, []);
    }
}

#[test]
fn a_broker_that_is_down_says_why_it_cannot_replay() {
    let session = open(
        "publish = 'write-then-send'\nbroker = 'rabbitmq'\nfault = [\
         { kind = 'throw', step = 'deduct', nth = 'all' }, \
         { kind = 'crash', node = 'broker', at = '1m' }]",
    );
    let offers = at_the_end(&session).offers;
    let (_, obstacle) = offers.iter().find(|(offer, _)| offer.label.starts_with("Replay")).unwrap();
    assert!(obstacle.as_ref().unwrap().starts_with("The broker is down."));

    let presenter = Presenter::new(session, &english());
    let broker = presenter.machines[0].iter().position(|machine| machine.id == "broker").unwrap();
    let query = Inspect {
        document: presenter.session.document.clone(),
        step: presenter.session.last_step(),
        side: 0,
        machines: vec![broker as u32],
    };
    let broker = &inspect(&presenter, &query)[0];
    assert!(broker.remarks[1].starts_with("Broker is down."));
    assert!(!format!("{:?}", broker.state).contains("Operate"));
}

#[test]
fn the_backlog_is_plotted_only_up_to_the_present() {
    let session = start("backlog", 0);
    let step = session.last_step() / 2;
    let backlog = console(&session, &english(), step).backlog;
    let (at, _) = backlog.points[backlog.points.len() - 1];
    assert_eq!(at, session.now(step));
    assert!(backlog.points.is_sorted_by_key(|(at, _)| *at) && at < backlog.span);
    assert!(backlog.top > 1 && backlog.points.iter().all(|(_, size)| *size <= backlog.top));
}

#[test]
fn the_listing_marks_the_line_that_commits() {
    let session = start("all-goes-well", 0);
    let running = listing(&session, &english(), 1).unwrap();
    let text = |line: &Line| line.tokens.iter().map(|(_, text)| &**text).collect::<String>();
    let marked: String = running.lines.iter().filter(|line| line.is_running).map(text).collect();
    assert_eq!(running.machine, "Orders");
    assert_eq!(marked.trim(), "});", "a transaction commits at its closing brace");
}

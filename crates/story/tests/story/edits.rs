//! What presses do to the scenario.

use halfwheel_shop::settings::shop::{BROKER, BrokerProduct};
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_story::Session;
use halfwheel_story::apply::{apply, dead_faults, notice};
use halfwheel_text::{Lang, Words};
use halfwheel_view::Step;
use halfwheel_view::document::{Document, Focus, Follow};
use halfwheel_view::edit::{Edit, FaultKind};

use crate::{labels, open, refocus, start};

const LOST_COMMIT: &str = "[[fault]]\nkind = 'drop'\nmessage = 'end'";

/// Returns the new session, and the step that the reader is taken to.
fn make(session: &Session, step: Step, edit: &Edit) -> (Session, Step) {
    let (document, target) = apply(session, step, None, edit).unwrap();
    let session = Session::new(&document).unwrap();
    let step = session.seek_step(target);
    (session, step)
}

fn setting(key: &str, typed: &str) -> Edit {
    Edit::Set { key: key.into(), entry: 0, typed: typed.into() }
}

fn set(session: &Session, key: &str, typed: &str) -> Session {
    make(session, 0, &setting(key, typed)).0
}

fn in_variant(session: &Session, variant: u32) -> Session {
    Session::new(&Document { variant, ..session.document.clone() }).unwrap()
}

fn step_labelled(session: &Session, label: &str) -> Step {
    let labels = labels(session);
    labels.iter().position(|known| known == label).unwrap_or_else(|| panic!("{labels:?}")) as Step
}

fn crash(session: &Session, node: &str, length: Option<i64>) -> Edit {
    let cast = session.run().cast();
    let machine = cast.position(cast.find(node).unwrap()).unwrap() as u32;
    Edit::InjectOnMachines { side: 0, kind: FaultKind::Crash, machines: vec![machine], length }
}

fn drop_commit(session: &Session, nth: usize) -> Edit {
    let points = (0..).zip(&session.run().fault_points);
    let mut sends = points.filter(|(_, point)| point.name == "end" && point.to.is_some());
    let (fault_point, _) = sends.nth(nth).unwrap();
    Edit::Inject { side: 0, fault_point, kind: FaultKind::Drop, length: None }
}

fn followed(session: &Session) -> Option<String> {
    session.sides[0].focus.follow.map(|order| session.run().cast().entities.label(order))
}

#[test]
fn dropping_a_commit_keeps_the_authors_comments() {
    let text = "# Mine\nlatency = '10ms' # slow";
    let session = open(text);
    let (session, step) = make(&session, 0, &drop_commit(&session, 0));
    assert!(session.document.text.starts_with(text));
    assert_eq!(session.run().report.orders()[0].checks_ms, [30_000]);
    assert_eq!(step, step_labelled(&session, "COMMIT"));
}

#[test]
fn a_setting_keeps_the_authors_comments() {
    let session = set(&open("# Mine\nlatency = '10ms' # slow\n"), "latency", "20ms");
    assert_eq!(session.document.text, "# Mine\nlatency = \"20ms\" # slow\n");
}

#[test]
fn a_crash_lands_on_the_step_on_screen() {
    let session = open("");
    let before = labels(&session);
    for (label, node) in
        [("local commit", "orders"), ("local commit", "broker"), ("deliver", "stock")]
    {
        let step = step_labelled(&session, label);
        let (crashed, lands) = make(&session, step, &crash(&session, node, Some(5_000)));
        let after = labels(&crashed);
        assert_eq!(after[..=step as usize], before[..=step as usize], "{node} after {label}");
        assert_eq!((lands, &*after[lands as usize]), (step + 1, "crash"), "{node}: {after:?}");
    }
}

#[test]
fn a_crash_cannot_come_between_a_message_and_what_its_handler_sends() {
    let session = open("");
    let step = step_labelled(&session, "COMMIT");
    let (crashed, _) = make(&session, step, &crash(&session, "broker", Some(5_000)));
    assert_eq!(labels(&crashed)[step as usize..][..3], ["COMMIT", "deliver", "crash"]);
}

#[test]
fn a_crash_in_a_gap_lands_at_the_clock() {
    let session = open("delay = 'wheel'");
    let step = session.timeline.step_at(1_000) - 1;
    let (document, _) =
        apply(&session, step, Some(2_345), &crash(&session, "stock", None)).unwrap();
    assert!(document.text.contains("at = \"2s346ms\""), "{}", document.text);
}

#[test]
fn a_coordinator_can_be_stopped_between_the_votes_and_its_decision() {
    let session = start("two-phase-commit");
    let last_vote =
        labels(&session).iter().rposition(|label| label.contains("yes")).unwrap() as Step;
    let (crashed, lands) = make(&session, last_vote, &crash(&session, "coordinator", None));
    assert_eq!(lands, last_vote + 1, "{:?}", labels(&crashed));
    let broken = crashed.run().report.broken.iter().map(|(breach, _)| breach.promise.name());
    assert_eq!(broken.collect::<Vec<_>>(), ["nothing-stuck"]);
}

#[test]
fn a_new_order_joins_the_default_one_and_can_be_paid() {
    let session = open("delay = 'wheel'");
    let (document, _) = apply(&session, 0, Some(5_000), &Edit::PlaceOrder).unwrap();
    let session = Session::new(&document).unwrap();
    assert_eq!(session.payable(4_000), [EntityId(0)]);
    assert_eq!(session.payable(6_000), [EntityId(0), EntityId(1)]);
    let (document, _) = apply(&session, 0, Some(6_000), &Edit::Pay(1)).unwrap();
    let session = Session::new(&document).unwrap();
    let statuses: Vec<_> =
        session.run().report.orders().iter().map(|order| (&*order.id, order.status)).collect();
    assert_eq!(statuses, [("A", "cancelled"), ("B", "paid")]);
}

#[test]
fn only_a_stored_order_can_be_paid() {
    let rolled_back = start("rollback");
    let last = rolled_back.last_step();
    assert_eq!(rolled_back.payable(rolled_back.now(last)), []);
    let refusal = apply(&rolled_back, last, None, &Edit::Pay(0)).err().unwrap();
    assert_eq!(refusal.key, "orders.nothing-to-pay");
    let slow = open("order = [{ takes = '10s' }]");
    assert_eq!((slow.payable(5_000), slow.payable(11_000)), (vec![], vec![EntityId(0)]));
    let with_no_delay = open("");
    let (paid, _) = make(&with_no_delay, with_no_delay.last_step(), &Edit::Pay(0));
    assert_eq!(paid.run().report.orders()[0].status, "paid");
}

#[test]
fn a_sixth_order_is_followed() {
    let five = open("order = [{}, {}, {}, {}, {}]");
    assert_eq!(followed(&five), None);
    let (six, step) = make(&five, five.last_step(), &Edit::PlaceOrder);
    assert_eq!(followed(&six).as_deref(), Some("F"));
    assert_eq!(six.beat(0, step).event(six.run()).unwrap().entity, Some(EntityId(5)));
}

#[test]
fn a_followed_order_stays_followed_when_it_is_broken() {
    let many = open("order = [{ count = 20 }]");
    let third = refocus(&many, Focus { follow: Follow::One("A3".into()), ..Focus::default() });
    let (broken, step) = make(&third, 0, &drop_commit(&third, 2));
    assert_eq!(followed(&broken).as_deref(), Some("A3"));
    assert!(broken.beat(0, step).is_fault_or_breach(broken.run()));
    let (crashed, _) = make(&many, 1, &crash(&many, "stock", Some(5_000)));
    assert_eq!(followed(&crashed), followed(&many));
}

#[test]
fn another_design_keeps_the_faults_and_names_all_that_no_longer_strike() {
    let words = Words::built_in(Lang::En);
    let text = format!("{LOST_COMMIT}\n[[fault]]\nkind = 'drop'\nmessage = 'send'");
    let first = open(&text);
    assert_eq!(dead_faults(&first), [1]);
    let edit = setting("publish", "2pc");
    let (second, _) = make(&first, 0, &edit);
    assert_eq!(second.written.entries(&FAULTS).len(), 2);
    let said = notice(&second, &words, &edit, 1).unwrap().plain();
    assert!(
        said.starts_with("No longer applies") && said.contains(" end; ") && said.ends_with(" send"),
        "{said}"
    );
    let (third, _) = make(&second, 0, &Edit::PlaceOrder);
    assert_eq!(notice(&third, &words, &Edit::PlaceOrder, 2), None);
}

#[test]
fn a_design_brings_the_broker_it_needs_but_a_broker_is_refused() {
    let session = set(&open("publish = 'outbox'\nbroker = 'rabbitmq'"), "publish", "half-message");
    assert_eq!(session.written.get(&BROKER), BrokerProduct::RocketMq5);
    let refusal = apply(&session, 0, None, &setting("broker", "kafka")).err().unwrap();
    assert_eq!(refusal.key, "problem.half-message-needs-rocketmq");
}

#[test]
fn a_design_that_other_variants_cannot_run_changes_only_the_one_on_screen() {
    let before = start("dead-letters");
    let rocketmq = set(&before, "publish", "half-message");
    assert_eq!(rocketmq.written.variants(), before.written.variants());
    assert!(labels(&rocketmq).contains(&"COMMIT".into()));
    assert_eq!(rocketmq.written.with_variant(1), before.written.with_variant(1));
    let kafka = set(&in_variant(&before, 1), "publish", "half-message");
    assert_eq!(kafka.run().scenario().get(&BROKER), BrokerProduct::RocketMq5);
    assert_eq!(kafka.written.variants(), ["RocketMQ", "rocketmq-5", "RabbitMQ", "Pulsar"]);
}

#[test]
fn a_variant_is_renamed_when_what_sets_it_apart_changes() {
    let text = "variant = [{ name = 'a' }, { name = 'b', orders.check = 'always-commit' }]";
    let second = set(&in_variant(&open(text), 1), "orders.check", "fence-row");
    let expected = "variant = [{ name = 'a' }, { name = 'fence-row', orders.check = 'fence-row' }]";
    assert_eq!(second.written, open(expected).written);
    let first = set(&in_variant(&second, 0), "orders.check", "fence-row");
    assert_eq!(first.written.variants(), ["fence-row′", "fence-row"]);
    assert_eq!(set(&open(text), "latency", "1ms").written.variants(), ["a", "b"]);
}

#[test]
fn an_edit_that_points_at_nothing_is_refused() {
    let session = open("");
    let edits = [
        Edit::Inject { side: 0, fault_point: 999, kind: FaultKind::Drop, length: None },
        Edit::Inject { side: 1, fault_point: 0, kind: FaultKind::Drop, length: None },
        Edit::InjectOnMachines {
            side: 0,
            kind: FaultKind::Crash,
            machines: vec![99],
            length: None,
        },
        Edit::Operate { action: "replay".into(), entity: Some(9), instances: None },
        Edit::Set { key: "order.at".into(), entry: 9, typed: "1s".into() },
    ];
    for edit in edits {
        assert_eq!(apply(&session, 0, None, &edit).err().unwrap().key, "problem.stale-edit");
    }
}

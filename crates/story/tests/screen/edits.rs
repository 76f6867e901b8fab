//! What clicks do to the scenario.

use halfwheel_picture::screen::form::field_named;
use halfwheel_picture::session::edit::Edited;
use halfwheel_picture::session::{Origin, Session};
use halfwheel_shop::role;
use halfwheel_shop::settings::shop::{BROKER, BrokerProduct};
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind};

use crate::open;

const LOST_COMMIT: &str = "[[fault]]\nkind = 'drop'\nmessage = 'end'";

fn make(session: &mut Session, edit: impl Fn(&Session) -> Edited) {
    session.retype(edit(session).unwrap().text, 3);
    assert_eq!(session.problem, None);
}

fn set(session: &Session, field: &str, typed: &str) -> Edited {
    let (spec, entry) = field_named(field).unwrap();
    session.set(spec, entry, typed)
}

#[test]
fn dropping_a_commit_keeps_the_authors_comments_and_can_be_undone() {
    let text = "# Mine\nlatency = '10ms' # slow";
    let mut session = open(text);
    let end =
        session.run.fault_points.iter().position(|fault_point| fault_point.name == "end").unwrap();
    make(&mut session, |session| session.inject_at(end as u32, FaultKind::Drop, None));
    assert!(session.text.starts_with(text));
    assert_eq!(session.run.report.orders()[0].checks_ms, [30_000]);

    assert_eq!(session.undo(), Some(3));
    assert_eq!((&*session.text, session.run.report.orders()[0].checks_ms.len()), (text, 0));
}

#[test]
fn a_new_order_joins_the_default_one_and_can_be_paid() {
    let mut session = open("delay = 'wheel'");
    make(&mut session, |session| session.place_order(5_000));
    assert_eq!(session.payable(4_000), [EntityId(0)]);
    assert_eq!(session.payable(6_000), [EntityId(0), EntityId(1)]);
    make(&mut session, |session| session.pay(EntityId(1), 6_000));
    let statuses: Vec<_> =
        session.run.report.orders().iter().map(|order| (&*order.id, order.status)).collect();
    assert_eq!(statuses, [("A", "cancelled"), ("B", "paid")]);
}

#[test]
fn another_design_keeps_the_faults_and_names_those_that_no_longer_strike() {
    let mut session = open(LOST_COMMIT);
    make(&mut session, |session| {
        session.inject_on_nodes(FaultKind::Crash, &[role::STOCK.first()], Some(5_000), 0)
    });
    make(&mut session, |session| set(session, "publish", "outbox"));
    assert_eq!(session.document.entries(&FAULTS).len(), 2);
    assert_eq!(session.disarmed_faults().collect::<Vec<_>>(), [0]);
}

#[test]
fn a_design_brings_the_broker_it_needs_but_a_broker_is_refused() {
    let mut session = open("publish = 'outbox'\nbroker = 'rabbitmq'");
    make(&mut session, |session| set(session, "publish", "half-message"));
    assert_eq!(session.document.get(&BROKER), BrokerProduct::RocketMq5);
    assert_eq!(
        set(&session, "broker", "kafka").err().unwrap().key,
        "problem.half-message-needs-rocketmq"
    );
}

#[test]
fn a_setting_that_the_variant_overrides_changes_in_that_variant() {
    let mut session =
        open("variant = [{ name = 'a' }, { name = 'b', orders.check = 'always-commit' }]");
    session.choose_variant(1);
    make(&mut session, |session| set(session, "orders.check", "fence-row"));
    let expected = open("variant = [{ name = 'a' }, { name = 'b', orders.check = 'fence-row' }]");
    assert_eq!(session.document, expected.document);
}

#[test]
fn a_bad_text_is_kept_beside_the_last_good_run_and_survives_a_click() {
    let mut session = open(LOST_COMMIT);
    session.retype("publish = 'nonsense'".into(), 0);
    assert!(session.problem.is_some());
    assert_eq!(session.run.report.orders()[0].checks_ms, [30_000]);

    make(&mut session, |session| session.place_order(0));
    session.undo();
    assert_eq!(session.text, "publish = 'nonsense'");
    assert!(Session::new(&session.text, Origin::Own, 0).problem.is_some());
}

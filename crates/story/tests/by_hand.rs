//! What the reader does by hand: a Kafka client's calls, and tasks on the workbench of timers.

use halfwheel_picture::screen::state::state;
use halfwheel_picture::session::edit::Edited;
use halfwheel_picture::session::{Origin, Session};
use halfwheel_picture::timer_bench::Bench;
use halfwheel_picture::{Lang, Words, starts};
use halfwheel_shop::{CallReport, Details};
use halfwheel_systems::kafka::{ExceptionClass, ProducerMethod};

/// Returns the step at which the edit has played out.
fn apply(session: &mut Session, edited: impl Fn(&Session) -> Edited) -> usize {
    let edit = edited(session).unwrap();
    session.retype(edit.text, 0);
    session.story.burst_end(session.seek_step(edit.seek_target).unwrap())
}

fn call(session: &mut Session, step: usize, producer: usize, verb: ProducerMethod) -> usize {
    let call = session.offered_calls().into_iter().find(|(offered, _)| *offered == verb).unwrap();
    apply(session, |session| session.call(producer, &call, step, 0))
}

fn kafka_client() -> (Session, usize) {
    let session = Session::new(starts::find("kafka-client").unwrap().text, Origin::Own, 0);
    let step = session.handover();
    (session, step)
}

#[test]
fn the_reader_takes_over_with_the_record_written_and_held_back() {
    let (session, step) = kafka_client();
    let words = Words::built_in(Lang::En);
    let html =
        state(session.narrator(&words).localizer, &session.story.moment(&session.run, step), None)
            .html;
    assert!(html.contains(r#"held" colspan="1">LSO 0"#) && html.contains("HW 1"), "{html}");
}

#[test]
fn a_second_instance_fences_the_first() {
    let (mut session, mut step) = kafka_client();
    apply(&mut session, |session| session.start_producer(Some(0), 0));
    for (producer, verb) in [
        (1, ProducerMethod::Init),
        (0, ProducerMethod::Commit),
        (1, ProducerMethod::Begin),
        (1, ProducerMethod::Send),
        (1, ProducerMethod::Commit),
    ] {
        step = call(&mut session, step, producer, verb);
    }
    let Details::Kafka(report) = &session.run.report.details else { panic!() };
    assert_eq!(report.calls[4], CallReport::Threw(ExceptionClass::PRODUCER_FENCED.into()));
    assert_eq!(report.partitions[0].read_committed, ["q1"]);
    assert_eq!(report.partitions[0].read_uncommitted, ["x1", "q1"]);
}

/// What each side has made of a task, as plain text.
fn fates(bench: &Bench, id: &str) -> Vec<String> {
    let html = bench.markup(&Words::built_in(Lang::En), false);
    let row = html
        .split(&format!(r#"<tr data-id="{id}">"#))
        .nth(1)
        .unwrap()
        .split("</tr>")
        .next()
        .unwrap();
    row.split("<td class=")
        .skip(1)
        .map(|cell| cell.split(['>', '<']).nth(1).unwrap().into())
        .collect()
}

#[test]
fn the_same_tasks_run_on_both_sides() {
    let mut bench = Bench::default();
    for act in ["slow:0", "cancel:2", "add"] {
        bench.press(act).unwrap();
    }
    assert_eq!(fates(&bench, "E"), ["waiting", "waiting"]);
    assert!(bench.advance(30_000));
    assert_eq!(fates(&bench, "B"), ["2.5 s late", "2.5 s late"]);
    assert_eq!(fates(&bench, "C"), ["cancelled", "cancelled"]);
    assert_eq!(fates(&bench, "E"), ["800 ms late", "200 ms early"]);
}

#[test]
fn a_refused_setting_changes_nothing() {
    let mut bench = Bench::default();
    let words = Words::built_in(Lang::En);
    let before = bench.markup(&words, false);
    assert_eq!(
        bench.set("wheel.buckets@side1", "1").unwrap_err().key,
        "problem.kafka-wheel-needs-two"
    );
    assert!(bench.set("wheel.tick@side0", "0").is_err());
    assert_eq!(bench.markup(&words, false), before);
}

#[test]
fn the_clock_slows_for_a_small_wheel() {
    let mut bench = Bench::default();
    bench.set("wheel.tick@side0", "10ms").unwrap();
    assert_eq!(bench.pace(), 200);
}

//! The Kafka client's controls.

use halfwheel_story::panes::client;
use halfwheel_view::edit::Edit;
use halfwheel_view::state::{Body, Store, Tone};

use crate::{apply, english, start};

/// For each reader of a log, the records that it has been given and where it stops.
fn readers(log: &Store) -> Vec<String> {
    let Body::Aligned(lanes) = &log.body else { panic!("a log is aligned") };
    let describe = |lane: &halfwheel_view::state::Lane| {
        let given = lane.cells.iter().filter(|cell| cell.tone == Tone::Solid);
        let texts: Vec<_> = given.map(|cell| cell.text.as_str()).collect();
        let (cursor, offset) = &lane.cursors[0];
        format!("{} [{}] {cursor} {offset}", lane.name.as_ref().unwrap(), texts.join(" ").trim())
    };
    lanes[1..].iter().map(describe).collect()
}

#[test]
fn the_reader_takes_over_with_the_record_written_and_held_back() {
    let session = start("kafka-client", 0);
    let handover = client(&session, &english(), 0).handover;
    let controls = client(&session, &english(), handover);
    assert_eq!(controls.logs[0].title, "Partition a");
    assert_eq!(
        readers(&controls.logs[0]),
        ["read_committed [] LSO 0", "read_uncommitted [x1] HW 1"]
    );
}

#[test]
fn a_second_instance_fences_the_first() {
    let words = english();
    let session = start("kafka-client", 0);
    let mut step = client(&session, &words, 0).handover;
    let (mut session, _) = apply(&session, step, &Edit::StartProducer { twin_of: Some(0) });
    for (producer, label) in
        [(1, "init"), (0, "commit"), (1, "begin"), (1, "send→a"), (1, "commit")]
    {
        let calls = client(&session, &words, step).calls;
        let call = calls.iter().find(|call| call.label == label).unwrap();
        let Edit::Call { method, partition, .. } = call.edit.clone() else { panic!("{label}") };
        (session, step) = apply(&session, step, &Edit::Call { producer, method, partition });
        step = client(&session, &words, step).settled;
    }
    let controls = client(&session, &words, step);
    let states: Vec<_> =
        controls.producers.iter().map(|producer| (&*producer.state, producer.has_failed)).collect();
    assert_eq!(states, [("FATAL_ERROR", true), ("READY", false)]);
    assert_eq!(
        readers(&controls.logs[0]),
        ["read_committed [q1] LSO 4", "read_uncommitted [x1 q1] HW 4"]
    );
}

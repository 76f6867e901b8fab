//! `kind = "kafka"`, checked against a recording of Kafka 4.3.1 and against what faults must and
//! must not do.

use std::collections::BTreeSet;

use halfwheel_shop::{
    CallReport, Details, KafkaReport, Report, Run, language, promise, report, report_of_every_tick,
};
use halfwheel_sim::kernel::PointKind;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, Lane, Tone};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

fn start_text(file: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/../story/starts/60-kafka/{file}.toml",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn start(file: &str) -> Scenario {
    language::read(&start_text(file)).unwrap()
}

/// A scenario of these calls. Producers `p` and `q` share an id, and `r` has none. A call is
/// `seconds producer method [partition value]`.
fn script(keys: &str, calls: &str) -> Scenario {
    let mut text = format!("kind = 'kafka'\n{keys}\n");
    text += "producer = [{ id = 'p', transactional_id = 't' }, { id = 'q', transactional_id = 't' }, { id = 'r' }]\n";
    for call in calls.split(',') {
        let words: Vec<_> = call.split_whitespace().collect();
        text += &format!(
            "[[call]]\nat = '{}s'\nproducer = '{}'\ndo = '{}'\n",
            words[0], words[1], words[2]
        );
        if let [partition, value] = words[3..] {
            text += &format!("partition = '{partition}'\nvalue = '{value}'\n");
        }
    }
    language::read(&text).unwrap()
}

const TWO_PARTITIONS: &str = "1 p init, 2 p begin, 3 p send a x, 4 p send b y, 5 p commit";

fn details(report: &Report) -> &KafkaReport {
    let Details::Kafka(details) = &report.details else { panic!("not a Kafka report") };
    details
}

/// The partitions' logs, with each entry as `value@epoch`.
fn logs(report: &Report) -> Vec<String> {
    let logs = details(report).partitions.iter().map(|partition| {
        let entries = partition.log.iter();
        entries
            .map(|entry| {
                format!("{}@{}", entry.value.as_deref().or(entry.marker).unwrap(), entry.epoch)
            })
            .collect()
    });
    logs.map(|entries: Vec<_>| entries.join(" ")).collect()
}

fn committed(report: &Report) -> Vec<String> {
    details(report).partitions.iter().map(|partition| partition.read_committed.join(" ")).collect()
}

fn errors(report: &Report) -> Vec<(usize, &'static str)> {
    let errors = details(report).calls.iter().enumerate().filter_map(|(index, call)| match call {
        CallReport::Returned => None,
        CallReport::Unfinished => Some((index, "unfinished")),
        CallReport::Threw(thrown) => Some((index, thrown.class.name)),
    });
    errors.collect()
}

fn cut(file: &str, until: &str) -> Report {
    report(&language::read(&format!("until = '{until}'\n{}", start_text(file))).unwrap())
}

fn told_at(run: &Run, key: &str) -> Vec<u64> {
    run.events.iter().filter(|event| event.key == Some(key)).map(|event| event.at).collect()
}

fn last_bodies(run: &Run, key: &str) -> Vec<Body> {
    let panels = run.moment(u32::MAX, u64::MAX / 4).nodes.into_iter().flat_map(|node| node.panels);
    panels.filter(|panel| panel.key == key).map(|panel| panel.body).collect()
}

fn first_partition_lanes(file: &str) -> Vec<Lane> {
    let Body::Aligned(lanes) =
        last_bodies(&Run::new(&start(file)), "panel.kafka-partition").remove(0)
    else {
        panic!()
    };
    lanes
}

#[test]
fn every_recorded_case_matches_offset_for_offset_and_exception_for_exception() {
    let recording =
        include_str!("../../../../tests/conformance/recordings/kafka-transactions.json");
    let recording: Value = serde_json::from_str(recording).unwrap();
    for case in recording["cases"].as_array().unwrap() {
        let scenario = language::read(case["scenario"].as_str().unwrap()).unwrap();
        let report = report(&scenario);
        let ours: Value = serde_json::from_str(&report.to_json()).unwrap();
        for field in ["calls", "partitions", "offsets"] {
            assert_eq!(ours[field], case["observed"][field], "{field} of {}", case["name"]);
        }
        assert_eq!(report.broken, [], "{}", case["name"]);
        assert_eq!(report.details, report_of_every_tick(&scenario).details, "{}", case["name"]);
    }
}

#[test]
fn a_commit_returns_before_anything_is_readable_and_partitions_open_one_by_one() {
    let returned = cut("10-kafka-commit", "7s");
    assert_eq!(
        (errors(&returned), committed(&returned)),
        (vec![], vec!["a1 a2".into(), String::new()])
    );
    assert_eq!(committed(&cut("10-kafka-commit", "6009ms")), ["", ""]);
    assert_eq!(logs(&report(&start("10-kafka-commit"))), ["a1@0 a2@0 commit@0", "b1@0 commit@0"]);
}

#[test]
fn aborted_records_stay_in_the_log_and_the_consumer_drops_them() {
    let report = report(&start("15-kafka-abort"));
    assert_eq!(logs(&report), ["x1@0 x2@0 abort@0 y1@0 commit@0"]);
    assert_eq!(committed(&report), ["y1"]);
    assert_eq!(details(&report).partitions[0].read_uncommitted, ["x1", "x2", "y1"]);
    let lanes = first_partition_lanes("15-kafka-abort");
    let tones = |lane: &Lane| lane.cells.iter().map(|cell| cell.tone).collect::<Vec<_>>();
    assert_eq!(
        [lanes[0].cursors[0], lanes[1].cursors[0]],
        [("cursor.kafka-hw", 5), ("cursor.kafka-lso", 5)]
    );
    assert_eq!(tones(&lanes[1]), [Tone::Void, Tone::Void, Tone::Spent, Tone::Solid, Tone::Spent]);
    assert_eq!(tones(&lanes[2]), [Tone::Solid, Tone::Solid, Tone::Spent, Tone::Solid, Tone::Spent]);
}

#[test]
fn a_zombie_writes_until_the_marker_lands_and_none_of_it_commits() {
    let report = report(&start("20-kafka-zombie"));
    assert_eq!(logs(&report), ["z1@0 z2@0 abort@1 n1@2 commit@2"]);
    assert_eq!(
        errors(&report),
        [(5, "InvalidProducerEpochException"), (6, "ProducerFencedException")]
    );
    assert_eq!(committed(&report), ["n1"]);
}

#[test]
fn a_shared_id_fences_a_producer_on_another_partition() {
    let report = report(&start("25-kafka-shared-id"));
    assert_eq!(errors(&report), [(6, "ProducerFencedException")]);
    assert_eq!(committed(&report), ["", "y1"]);
}

#[test]
fn an_open_transaction_holds_back_later_records_until_it_commits_or_times_out() {
    assert_eq!(committed(&cut("30-kafka-open-blocks", "19s")), [""]);
    assert_eq!(committed(&report(&start("30-kafka-open-blocks"))), ["p1 q1 r1"]);
    let run = Run::new(&start("35-kafka-dead-producer"));
    assert_eq!(told_at(&run, "kafka.timed-out"), [70_000]);
    assert_eq!(logs(&run.report), ["p1@0 q1@0 commit@0 r1@0 abort@1"]);
    assert_eq!(committed(&run.report), ["q1 r1"]);
}

#[test]
fn the_marker_leaves_a_lag_of_one() {
    let run = Run::new(&start("40-kafka-lag"));
    assert_eq!(details(&run.report).partitions[0].high_watermark, 2);
    let Body::Table { rows, .. } = &last_bodies(&run, "panel.kafka-offsets")[0] else { panic!() };
    assert_eq!(rows[0].values[2..], [Arg::Number(1), Arg::Number(1)]);
}

#[test]
fn a_retry_is_written_once_but_a_second_send_twice() {
    let run = Run::new(&start("45-kafka-idempotent-retry"));
    assert_eq!(told_at(&run, "kafka.duplicate"), [31_005]);
    assert_eq!(logs(&run.report), ["x1@0 x1@0"]);
}

#[test]
fn the_coordinator_recovers_from_a_crash_in_each_state() {
    assert_eq!(committed(&report(&start("50-kafka-coordinator-crash"))), ["a1 a2", "b1"]);
    for protocol in ["v2", "classic"] {
        for after in
            ["init", "log-empty", "log-ongoing", "end", "log-prepare", "marker-ack", "log-complete"]
        {
            let fault = format!(
                "{{ kind = 'crash', node = 'coordinator', after = '{after}', for = '40s' }}"
            );
            let report = report(&script(
                &format!("kafka.protocol = '{protocol}'\nfault = [{fault}]"),
                TWO_PARTITIONS,
            ));
            assert_eq!(committed(&report), ["x", "y"], "{protocol} {after}");
            assert!(
                errors(&report).is_empty() && report.unused_faults.is_empty(),
                "{protocol} {after}"
            );
            let entries = if after == "marker-ack" { 3 } else { 2 };
            assert_eq!(details(&report).partitions[0].log.len(), entries, "{protocol} {after}");
        }
    }
}

#[test]
fn a_commit_that_times_out_may_still_happen_and_allows_only_itself_again() {
    let keys = "fault = [{ kind = 'crash', node = 'coordinator', at = '4500ms', for = '90s' }]";
    let report =
        report(&script(keys, &format!("{TWO_PARTITIONS}, 70 p abort, 200 p commit, 201 p begin")));
    assert_eq!(errors(&report), [(4, "TimeoutException"), (5, "IllegalStateException")]);
    assert_eq!(committed(&report), ["x", "y"]);
}

#[test]
fn a_send_that_times_out_must_be_aborted_and_that_raises_the_classic_epoch() {
    let keys = "kafka = { protocol = 'classic', transaction_timeout = '10m' }
                fault = [{ kind = 'drop', message = 'send', nth = [1, 2, 3, 4] }]";
    let report = report(&script(
        keys,
        "1 p init, 2 p begin, 3 p send a x, 4 p commit, 5 p abort, 6 p begin, 7 p send a y",
    ));
    assert_eq!(errors(&report), [(2, "TimeoutException"), (3, "KafkaException")]);
    assert_eq!(logs(&report), ["abort@0 y@1 abort@2"]);
}

#[test]
fn a_late_commit_splits_a_classic_transaction_but_not_a_v2_one() {
    let classic = report(&start("55-kafka-late-commit"));
    assert!(classic.breaks(promise::ATOMIC));
    assert_eq!(committed(&classic), ["x1 y1", ""]);
    let v2 = report(
        &language::read(&start_text("55-kafka-late-commit").replace("classic", "v2")).unwrap(),
    );
    assert_eq!((committed(&v2), v2.broken), (vec!["x1".into(), String::new()], vec![]));
}

#[test]
fn a_marker_that_never_lands_leaves_half_a_transaction_and_a_stuck_reader() {
    let report = report(&script(
        "fault = [{ kind = 'drop', message = 'marker', to = 'b', nth = 'all' }]",
        TWO_PARTITIONS,
    ));
    assert!(report.breaks(promise::ATOMIC) && report.breaks(promise::NOTHING_STUCK));
}

#[test]
fn a_power_loss_takes_unflushed_records_unless_there_are_replicas() {
    let after_loss = |replicas| {
        let keys = format!(
            "kafka.replicas = {replicas}\n\
             fault = [{{ kind = 'power-loss', node = 'a', at = '40s', for = '1s' }}]"
        );
        logs(&report(&script(&keys, "1 r send a x, 35 r send a y, 50 r send a z")))
    };
    assert_eq!(after_loss(1), ["x@0 z@1"]);
    assert_eq!(after_loss(3), ["x@0 y@0 z@0"]);
}

#[test]
fn limits_of_the_broker_come_back_as_exceptions() {
    assert_eq!(
        errors(&report(&script("kafka.transaction_timeout = '16m'", "1 p init"))),
        [(0, "KafkaException")]
    );
    let idle = report(&script("", "1 p init, 700000 p begin, 700001 p send a x"));
    assert_eq!(errors(&idle), [(2, "InvalidPidMappingException")]);
}

#[test]
fn a_call_that_until_cuts_off_is_unfinished() {
    let json = report(&script("until = '1001ms'", "1 p init")).to_json();
    assert!(json.contains(r#""calls":[{"error":null,"unfinished":true}]"#), "{json}");
}

#[test]
fn a_transaction_makes_the_output_exact_but_not_the_email() {
    let counts = |report: &Report| -> Vec<_> {
        details(report).inputs.iter().map(|input| (input.outputs, input.side_effects)).collect()
    };
    let exact = report(&start("60-kafka-exactly-once"));
    assert_eq!((counts(&exact), exact.broken), (vec![(1, 1), (1, 2)], vec![]));
    let plain = report(&start("65-kafka-at-least-once"));
    assert_eq!(counts(&plain), [(1, 1), (2, 2)]);
    assert!(plain.breaks(promise::EXACTLY_ONCE));
}

#[test]
fn pulsar_answers_after_the_markers_and_keeps_aborted_records_from_the_consumer() {
    assert_eq!(errors(&cut("70-pulsar-transaction", "9s")), [(7, "unfinished")]);
    let report = report(&start("70-pulsar-transaction"));
    assert_eq!((errors(&report), committed(&report)), (vec![], vec!["y1".into(), "y2".into()]));
    let lanes = first_partition_lanes("70-pulsar-transaction");
    let reached: Vec<_> = lanes[1].cells.iter().filter_map(|cell| cell.text.clone()).collect();
    assert_eq!((lanes.len(), reached), (2, vec![Arg::Text("y1".into())]));
}

#[test]
fn a_script_that_cannot_run_is_refused_with_its_reason() {
    let kafka = "kind = 'kafka'\nproducer = [{ id = 'p' }]\n";
    for (text, reason) in [
        ("producer = [{ id = 'p' }]".into(), "needs-kind-kafka"),
        ("kind = 'kafka'\nproducer = [{ id = 'p' }, { id = 'p' }]".into(), "same-producer-id"),
        (format!("{kafka}call = [{{ producer = 'q', do = 'init' }}]"), "unknown-producer"),
        (
            format!("{kafka}call = [{{ producer = 'p', do = 'send', value = 'x' }}]"),
            "call-needs-key",
        ),
        (
            format!("{kafka}call = [{{ producer = 'p', do = 'init', value = 'x' }}]"),
            "call-stray-key",
        ),
        (
            format!("kafka.protocol = 'pulsar'\n{}", start_text("25-kafka-shared-id")),
            "pulsar-has-no-fencing",
        ),
    ] {
        assert_eq!(language::read(&text).err().unwrap().key, format!("problem.{reason}"));
    }
}

/// The messages or steps that a processor's run has, under any protocol and guarantee.
fn names_of(kind: PointKind) -> Vec<&'static str> {
    let mut names = BTreeSet::new();
    for protocol in ["v2", "classic"] {
        for guarantee in ["exactly-once", "at-least-once"] {
            let processor = format!("processor = {{ inputs = 1, guarantee = '{guarantee}' }}");
            let run = Run::new(&crate::support::read(&format!(
                "kind = 'kafka'\nkafka.protocol = '{protocol}'\n{processor}"
            )));
            names.extend(
                run.fault_points.iter().filter(|point| point.kind == kind).map(|point| point.name),
            );
        }
    }
    names.into_iter().collect()
}

fn a_passing_fault() -> impl Strategy<Value = String> {
    use proptest::sample::select;
    let messages = names_of(PointKind::Send);
    let steps = names_of(PointKind::Step);
    let nodes = ["processor", "coordinator", "input", "output", "offsets"];
    let of_message = (select(vec!["drop", "delay", "duplicate"]), select(messages.clone()))
        .prop_map(|(kind, name)| format!("kind = '{kind}', message = '{name}', by"));
    let of_step = (select(vec!["throw", "slow"]), select(steps.clone()))
        .prop_map(|(kind, name)| format!("kind = '{kind}', step = '{name}', by"));
    let of_node = (
        select(vec!["crash", "pause"]),
        select(nodes.to_vec()),
        select([steps, messages].concat()),
    )
        .prop_map(|(kind, node, after)| {
            format!("kind = '{kind}', node = '{node}', after = '{after}', for")
        });
    (
        prop_oneof![of_message, of_step, of_node],
        select(vec!["12ms", "600ms", "5s", "90s", "150s"]),
        1..4,
    )
        .prop_map(|(fault, time, nth)| format!("{{ {fault} = '{time}', nth = {nth} }}"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_v2_loop_keeps_every_promise_under_faults_that_pass(faults in prop::collection::vec(a_passing_fault(), 1..6)) {
        let text = format!("kind = 'kafka'\nprocessor.inputs = 3\nfault = [{}]", faults.join(", "));
        let report = report(&language::read(&text).unwrap());
        prop_assert!(report.ending.is_finished() && report.broken.is_empty(), "{}", report.to_json());
    }
}

//! `kind = "timers"`, from the scenario's text to its report.

use halfwheel_shop::{Report, Run, language, report, world};
use halfwheel_sim::kernel::Recorder;
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::timers::TimerView;
use halfwheel_wheel::Place;
use serde_json::{Value, json};

fn timers(text: &str) -> Scenario {
    language::read(&format!("kind = 'timers'\n{text}")).unwrap()
}

fn fired(text: &str) -> Vec<Option<u64>> {
    report(&timers(text)).tasks().iter().map(|task| task.fired_ms).collect()
}

fn beats(text: &str) -> Vec<(u64, &'static str)> {
    let events = Run::new(&timers(text)).events;
    events
        .iter()
        .filter(|event| event.beat)
        .filter_map(|event| Some((event.at, event.key?)))
        .collect()
}

fn check_recording(recording: &str, kind: &str, buckets: &str, fields: &[&str]) {
    let recording: Value = serde_json::from_str(recording).unwrap();
    for case in recording["cases"].as_array().unwrap() {
        let mut text = format!(
            "[wheel]\ntype = '{kind}'\ntick = '{}ms'\nbuckets = {}\n",
            case["tick_ms"], case[buckets]
        );
        let recorded = case["tasks"].as_array().unwrap();
        for task in recorded {
            text += "[[task]]\n";
            let keys = [
                ("at", "add_at_ms"),
                ("delay", "delay_ms"),
                ("cancel_at", "cancel_at_ms"),
                ("runs_for", "run_ms"),
            ];
            for (key, field) in keys.into_iter().filter(|(_, field)| !task[field].is_null()) {
                text += &format!("{key} = '{}ms'\n", task[field]);
            }
        }
        let ours: Value = serde_json::from_str(&report(&timers(&text)).to_json()).unwrap();
        assert_eq!(ours["finished"], true);
        for (index, real) in recorded.iter().enumerate() {
            let ours = &ours["tasks"][index];
            assert_eq!(ours["fired_ms"], real["fired_at_ms"], "{}: {real}", case["name"]);
            for field in fields.iter() {
                assert_eq!(ours[field], real[field], "{}: {real}", case["name"]);
            }
        }
    }
}

#[test]
fn every_recorded_netty_case_comes_out_the_same_as_a_scenario() {
    let recording = include_str!("../../../../tests/conformance/recordings/netty-wheel.json");
    check_recording(recording, "netty", "buckets_requested", &["bucket", "remaining_rounds"]);
}

#[test]
fn every_recorded_kafka_case_comes_out_the_same_as_a_scenario() {
    check_recording(
        include_str!("../../../../tests/conformance/recordings/kafka-wheel.json"),
        "kafka",
        "wheel_size",
        &["placements"],
    );
}

#[test]
fn a_whole_number_of_turns_does_not_wait_a_turn_too_many() {
    let report = report(&timers(
        "task = [{ delay = '5s' }, { delay = '20s' }, { delay = '45s' }, { delay = '15m' }]",
    ));
    let tasks: Vec<_> = report
        .tasks()
        .iter()
        .map(|task| (task.bucket, task.remaining_rounds, task.fired_ms))
        .collect();
    assert_eq!(
        json!(tasks),
        json!([[5, 0, 5_000], [0, 0, 20_000], [5, 2, 45_000], [0, 44, 900_000]])
    );
}

#[test]
fn a_slow_task_stalls_nettys_wheel_unless_there_is_a_pool() {
    let text = "task = [{ delay = '1s', runs_for = '5s' }, { delay = '2s' }]\n[wheel]\n\
        type = 'netty'\ntick = '100ms'\n";
    assert_eq!(fired(text), [Some(1_100), Some(6_100)]);
    assert_eq!(fired(&format!("{text}executor = 'pool'")), [Some(1_100), Some(2_100)]);
}

#[test]
fn each_pass_of_a_short_wait_is_a_beat() {
    let told = [
        (0, "wheel.placed"),
        (5_000, "wheel.passed"),
        (25_000, "wheel.passed-last"),
        (45_000, "wheel.fired"),
    ];
    assert_eq!(beats("task = [{ delay = '45s' }]"), told);
    let told = [
        (0, "wheel.queued"),
        (1_000, "wheel.transferred"),
        (1_000, "wheel.passed-last"),
        (33_000, "wheel.fired-rounded"),
    ];
    assert_eq!(beats("wheel.type = 'netty'\ntask = [{ delay = '32s' }]"), told);
}

#[test]
fn seventy_hours_of_millisecond_ticks_take_a_handful_of_turns() {
    let text = "wheel.tick = '1ms'\ntask = [{ delay = '70h' }]";
    let due = 70 * 3_600_000;
    let told = [
        (0, "wheel.placed"),
        (20, "wheel.passed-first"),
        (due - 20, "wheel.passed-last"),
        (due, "wheel.fired"),
    ];
    assert_eq!(beats(text), told);
    let mut world = world(&timers(text));
    assert!(world.run(&mut Recorder::default()).is_finished());
    assert_eq!(world.turns(), 5);
}

#[test]
fn the_pointer_and_the_rounds_are_known_between_beats() {
    let moment = Run::new(&timers("task = [{ delay = '15m' }]")).moment(u32::MAX, 107_500);
    let view = TimerView::of(&moment.nodes[0].panels[0].body).expect("the panel is a timer");
    assert_eq!(
        (view.pointer, view.chips[0].place),
        (107, Place::Bucket { level: 0, bucket: 0, rounds: 39 })
    );
}

#[test]
fn a_crash_loses_the_timers_and_the_ticks_start_afresh() {
    let tasks =
        "task = [{ delay = '10s' }, { at = '3s', delay = '1s' }, { at = '5s', delay = '1s' }]\n";
    let crash = "fault = [{ kind = 'crash', node = 'timer', at = '2s', for = '2500ms' }]";
    assert_eq!(fired(&format!("{tasks}{crash}")), [None, None, Some(6_500)]);
}

#[test]
fn a_large_run_takes_few_turns_and_still_fires_each_task_at_its_own_instant() {
    for (kind, lag) in [("textbook", 0), ("netty", 1), ("kafka", 0), ("heap", 0)] {
        let wheel = format!("wheel = {{ type = '{kind}', tick = '1ms' }}\n");
        let mut world = world(&timers(&format!(
            "{wheel}task = [{{ count = 20000, delay = '1s', spread = '20000m' }}]"
        )));
        let ending = world.run(&mut Recorder::default());
        let report = Report::of(&world, ending);
        assert!(world.turns() < 110, "{kind} took {} turns", world.turns());
        assert!(
            report
                .tasks()
                .iter()
                .zip(0..)
                .all(|(task, place)| task.fired_ms == Some(1_000 + place * 60_000 + lag))
        );
        assert_eq!(Some(report.end_ms), report.tasks()[19_999].fired_ms);
    }
}

#[test]
fn a_large_run_stops_exactly_at_a_cancel_a_crash_or_until() {
    let count = |before: &str, inside: &str| {
        let text =
            format!("{before}\n[[task]]\ncount = 10000\ndelay = '1s'\nspread = '10000s'\n{inside}");
        fired(&text).iter().flatten().count()
    };
    assert_eq!(count("", "cancel_at = '150s'"), 150);
    assert_eq!(count("until = '150s'", ""), 150);
    assert_eq!(count("fault = [{ kind = 'crash', node = 'timer', at = '150s' }]", ""), 149);
}

#[test]
fn what_cannot_run_is_refused_by_name() {
    for (text, key) in [
        ("task = [{ count = 1000000 }, {}]", "problem.too-many-tasks"),
        ("task = [{ delay = '30d', spread = '1s' }]", "problem.tasks-too-late"),
        ("task = [{ at = '5s', cancel_at = '1s' }]", "problem.cancel-before-add"),
        ("task = [{ id = 'x' }, { id = 'x' }]", "problem.same-task-id"),
        ("wheel = { type = 'kafka', buckets = 1 }", "problem.kafka-wheel-needs-two"),
    ] {
        assert_eq!(
            language::read(&format!("kind = 'timers'\n{text}")).err().map(|problem| problem.key),
            Some(key)
        );
    }
    assert_eq!(
        language::read("[[task]]").err().map(|problem| problem.key),
        Some("problem.tasks-need-timers")
    );
}

#[test]
fn a_large_run_tells_of_no_firing_before_it_has_happened() {
    let text = "kind = 'timers'\nwheel.type = 'heap'\n\
        task = [{ count = 2000, delay = '1s', spread = '2s' }]";
    let run = halfwheel_shop::Run::new(&halfwheel_shop::language::read(text).unwrap());
    let progress = run.events.iter().filter(|event| event.key == Some("timers.progress"));
    let told: Vec<_> = progress.map(|event| event.at).collect();
    assert_eq!((told.first(), told.last()), (Some(&1_040), Some(&2_999)));
}

#[test]
fn with_an_interval_every_structure_tells_its_totals_at_the_same_instants() {
    for kind in ["textbook", "netty", "kafka", "heap"] {
        let text = format!(
            "kind = 'timers'\nwheel = {{ type = '{kind}', totals_every = '2s' }}\n\
            task = [{{ count = 2000, delay = '1s', spread = '9s' }}]"
        );
        let run = halfwheel_shop::Run::new(&halfwheel_shop::language::read(&text).unwrap());
        let progress = run.events.iter().filter(|event| event.key == Some("timers.progress"));
        let told: Vec<_> = progress.map(|event| event.at).collect();
        assert_eq!(told[..4], [2_000, 4_000, 6_000, 8_000], "{kind}");
        assert_eq!(told[4..], [run.report.tasks()[1_999].fired_ms.unwrap()], "{kind}");
    }
}

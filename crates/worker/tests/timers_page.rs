//! The workbench and the race of the Timers page, as the worker answers for them.

use halfwheel_text::{Lang, Words};
use halfwheel_view::bench::{Bench, BenchChange, ChangeBench, ShowBench, StartBench};
use halfwheel_view::document::{Document, Seek};
use halfwheel_view::frame::{Frame, Frames};
use halfwheel_view::head::{Content, State};
use halfwheel_view::opening::{Open, Opened};
use halfwheel_view::race::{Score, schedule};
use halfwheel_view::{Millis, Step};
use halfwheel_worker::Engine;

struct Reader {
    engine: Engine,
    opened: Opened,
}

fn engine() -> Engine {
    Engine::speaking(Words::built_in(Lang::En))
}

impl Reader {
    fn new() -> Self {
        let mut engine = engine();
        let document = engine.ask(StartBench { linked: None }).unwrap();
        let opened = engine.ask(Open { document, seek: Seek::Step(0) }).unwrap();
        Self { engine, opened }
    }

    fn document(&self) -> Document {
        self.opened.document.clone()
    }

    fn seek(&mut self, seek: Seek) {
        self.opened = self.engine.ask(Open { document: self.document(), seek }).unwrap();
    }

    fn try_change(&mut self, at: Option<Millis>, change: BenchChange) -> Result<(), String> {
        let query = ChangeBench { document: self.document(), step: self.opened.step, at, change };
        self.opened = self.engine.ask(query).map_err(|problem| problem.cause.plain())?;
        Ok(())
    }

    fn change(&mut self, change: BenchChange) {
        self.try_change(None, change).unwrap();
    }

    fn bench(&mut self) -> Bench {
        self.engine.ask(ShowBench { document: self.document(), step: self.opened.step }).unwrap()
    }

    fn fates(&mut self, label: &str) -> Vec<String> {
        let row = self.bench().tasks.into_iter().find(|row| row.entity.label == label).unwrap();
        row.fates.into_iter().map(|(_, fate)| fate).collect()
    }

    fn frames(&mut self) -> Vec<Frame> {
        let steps = 0..self.opened.outline.steps;
        self.engine.ask(Frames { document: self.document(), steps }).unwrap()
    }

    fn frame(&self) -> &Frame {
        self.opened.frames.iter().find(|frame| frame.step == self.opened.step).unwrap()
    }
}

fn set(side: u32, key: &str, typed: &str) -> BenchChange {
    BenchChange::Set { side, key: format!("wheel.{key}"), typed: typed.into() }
}

fn tasks_held(state: &State) -> usize {
    let Content::Timer(timer) = &state.machines[0].sections[0].content else { panic!("no timer") };
    timer.held as usize
}

#[test]
fn the_same_task_fires_differently_on_each_structure() {
    let mut reader = Reader::new();
    reader.seek(Seek::Step(Step::MAX));
    assert_eq!(reader.fates("B"), ["500 ms late", "500 ms early"]);
    reader.change(set(0, "type", "netty"));
    reader.change(set(1, "type", "heap"));
    assert_eq!(reader.fates("A"), ["1 s late", "on time"]);
}

#[test]
fn a_setting_leaves_the_reader_at_the_same_step() {
    let mut reader = Reader::new();
    for step in 0..reader.opened.outline.steps {
        reader.seek(Seek::Step(step));
        reader.change(set(0, "buckets", "20"));
        assert_eq!(reader.opened.step, step);
    }
}

#[test]
fn a_task_added_at_zero_with_a_delay_of_twenty_ticks_is_twenty_ticks_away() {
    let mut reader = Reader::new();
    reader.change(BenchChange::Add { typed_delay: "20s".into() });
    assert_eq!(reader.frame().at, 0);
    let sentence = reader.frame().sides[0].sentence.plain();
    assert!(sentence.starts_with("E is 20 ticks away"), "{sentence}");
}

#[test]
fn a_task_added_inside_a_gap_lands_at_the_clock() {
    let mut reader = Reader::new();
    reader.seek(Seek::Step(3));
    reader.try_change(Some(2_340), BenchChange::Add { typed_delay: "1s".into() }).unwrap();
    assert_eq!(reader.frame().at, 2_400);
    assert_eq!(reader.bench().tasks[0].due, "00:03.4");
}

#[test]
fn a_task_that_is_cancelled_too_late_is_never_called_cancelled() {
    let mut reader = Reader::new();
    reader.change(BenchChange::ToggleSlow(0));
    reader.try_change(Some(7_500), BenchChange::Cancel(1)).unwrap();
    // The stalled wheel still holds B, and Kafka's has handed it to the executor.
    assert_eq!(reader.fates("B"), ["cancelled", "too late to cancel"]);
    reader.seek(Seek::Step(Step::MAX));
    assert_eq!(reader.fates("B"), ["cancelled", "2.5 s late"]);
}

#[test]
fn a_crowd_drains_in_a_few_steps_that_each_show_their_own_instant() {
    let crowd = (0..2_000).map(|task| 1_000 + 15 * task);
    let deadlines: Vec<Millis> = crowd.chain([4_000, 6_500, 24_000, 47_000]).collect();
    let due_from = |at| deadlines.iter().filter(|deadline| **deadline >= at).count();
    // Each structure comes with the most by which it fires away from a deadline.
    for (kind, error) in [("kafka", 1_000), ("netty", 1_001), ("heap", 1)] {
        let mut reader = Reader::new();
        reader.change(set(1, "type", kind));
        reader.change(BenchChange::AddCrowd);
        let frames = reader.frames();
        assert!((15..40).contains(&frames.len()), "{kind}: {}", frames.len());
        for side in frames.iter().filter(|frame| frame.at > 0).map(|frame| &frame.sides[1]) {
            for state in side.waiting.iter().chain([&side.state]) {
                let held = due_from(state.at + error)..=due_from(state.at.saturating_sub(error));
                assert!(held.contains(&tasks_held(state)), "{kind} at {}", state.at);
            }
        }
    }
}

#[test]
fn a_refused_change_gives_its_reason() {
    let mut reader = Reader::new();
    let refusal = reader.try_change(None, set(1, "buckets", "1")).unwrap_err();
    assert!(refusal.contains("at least 2 buckets"), "{refusal}");
    for _ in 0..10 {
        reader.change(BenchChange::AddCrowd);
    }
    assert!(reader.try_change(None, BenchChange::AddCrowd).unwrap_err().contains("no room"));
    reader.change(BenchChange::Clear);
    assert_eq!(reader.bench().tasks, []);
}

#[test]
fn a_link_to_another_kind_of_scenario_is_refused() {
    let linked = Some(Document { text: "publish = 'outbox'".into(), ..Document::default() });
    let refusal = engine().ask(StartBench { linked }).unwrap_err();
    assert!(refusal.cause.plain().contains("not one for the workbench"));
}

/// The first four scores of a race, which are for a thousand timers.
fn first_round(cancelled_percent: u32) -> Vec<Score> {
    let mut engine = engine();
    schedule(cancelled_percent).take(4).map(|measure| engine.ask(measure).unwrap()).collect()
}

#[test]
fn in_a_race_every_structure_fires_every_timer_within_its_own_rounding() {
    let scores = first_round(0);
    assert!(scores.iter().all(|score| score.fired == 1_000));
    let errors: Vec<_> = scores.iter().map(|score| (score.late, score.early)).collect();
    assert_eq!(errors, [(99, 0), (100, 0), (0, 99), (0, 0)]);
    assert!(scores[..3].iter().all(|wheel| wheel.operations < scores[3].operations));
}

#[test]
fn cancelling_saves_a_wheel_work_and_the_heap_none() {
    let kept = first_round(0);
    let cancelled = first_round(90);
    assert!(cancelled.iter().all(|score| (100..130).contains(&score.fired)));
    assert!(cancelled[0].operations < kept[0].operations);
    assert_eq!(cancelled[3].operations, kept[3].operations);
}

//! What the drawing of a timer shows, and what a race of timers measures.

use std::cell::Cell;

use halfwheel_picture::timer::race::{Race, Score};
use halfwheel_picture::timer::{Size, caption, draw, plots, pointer_angle};
use halfwheel_picture::{Lang, Localizer, Words};
use halfwheel_shop::{Run, language};
use halfwheel_systems::timers::TimerView;

fn run(text: &str) -> Run {
    Run::new(&language::read(&format!("kind = 'timers'\n{text}")).unwrap())
}

fn view(run: &Run, at: u64) -> TimerView {
    let moment = run.moment(u32::MAX, at);
    let view = TimerView::of(&moment.nodes[0].panels[0].body).expect("the panel is a timer");
    view.clone()
}

/// The drawing and its caption at `at`, moving on from how things stood at `since`.
fn shown(text: &str, since: u64, at: u64) -> String {
    let run = run(text);
    let words = Words::built_in(Lang::En);
    let localizer = Localizer { words: &words, scenario: run.scenario(), cast: run.cast() };
    let before = view(&run, since);
    let now = view(&run, at);
    draw(&now, Some(&before), &localizer, Size::Full).layers() + &caption(&now, &localizer)
}

#[test]
fn a_task_shows_its_arithmetic_and_then_how_late_it_was() {
    let text = "task = [{ delay = '44250ms' }]";
    assert!(shown(text, 0, 0).contains("(0 + 45) mod 20 = 5"));
    assert!(shown(text, 0, 0).contains("⌊(45 − 1) / 20⌋ = 2"));
    assert!(!shown(text, 0, 4_999).contains("rounds fell"));
    assert!(shown(text, 0, 5_000).contains("rounds fell"));
    assert!(shown(text, 0, 45_000).contains("due 00:44.250 · fired 00:45.0 · 750 ms late"));
}

#[test]
fn the_pointer_is_on_a_tasks_bucket_when_it_fires() {
    for (kind, fires_at, angle) in
        [("textbook", 45_000, 5.0 * 18.0), ("netty", 46_000, 13.0 * 11.25)]
    {
        let run = run(&format!("wheel.type = '{kind}'\ntask = [{{ delay = '45s' }}]"));
        assert_eq!(run.report.tasks()[0].fired_ms, Some(fires_at));
        assert_eq!(pointer_angle(&view(&run, 0), fires_at), angle);
    }
}

#[test]
fn a_slow_task_holds_the_pointer_on_its_own_bucket() {
    let stalled =
        view(&run("wheel.type = 'netty'\ntask = [{ delay = '3s', runs_for = '9s' }]"), 5_000);
    assert_eq!([5_000, 12_000].map(|at| pointer_angle(&stalled, at)), [3.0 * 11.25; 2]);
}

#[test]
fn only_a_task_that_cascades_or_sifts_is_animated() {
    let kafka = "wheel.type = 'kafka'\ntask = [{ delay = '45s' }, { delay = '15m' }]";
    assert_eq!(shown(kafka, 0, 40_000).matches("<animateTransform").count(), 1);
    let heap = "wheel.type = 'heap'\ntask = [{ delay = '9s' }, { at = '1s', delay = '1s' }]";
    assert_eq!(shown(heap, 0, 1_000).matches("<animateTransform").count(), 1);
}

#[test]
fn the_drawing_does_not_grow_with_the_tasks() {
    let html = shown(
        "wheel.buckets = 65536\ntask = [{ count = 50000, delay = '1s', spread = '1d' }]",
        0,
        0,
    );
    assert_eq!(html.matches("class=\"heat\"").count(), 128);
    assert!(html.matches('<').count() < 250);
}

#[test]
fn a_tasks_name_stays_text_in_every_structure() {
    for kind in ["textbook", "netty", "kafka", "heap"] {
        let html = shown(
            &format!("wheel.type = '{kind}'\ntask = [{{ id = '<u>', delay = '9s' }}]"),
            0,
            2_000,
        );
        assert!(
            html.contains("&lt;u&gt;") && !html.contains("<u>") && !html.contains("style="),
            "{html}"
        );
    }
}

/// The first four scores, which are for a thousand timers. The clock moves 1 ms each time it is
/// read.
fn first_round(cancelled_percent: u32) -> Vec<Score> {
    let mut race = Race::new(cancelled_percent);
    let time = Cell::new(0);
    while race.scores.len() < 4 {
        race.step(&|| time.replace(time.get() + 1_000));
    }
    race.scores
}

#[test]
fn in_a_race_every_structure_fires_every_timer_within_its_own_rounding() {
    let scores = first_round(0);
    assert!(scores.iter().all(|score| score.fired == 1_000 && score.nanos_per_timer > 0));
    let errors: Vec<_> = scores.iter().map(|score| (score.late, score.early)).collect();
    assert_eq!(errors, [(99, 0), (100, 0), (0, 99), (0, 0)]);
    assert!(scores[..3].iter().all(|wheel| wheel.operations < scores[3].operations));
    assert!(plots(&scores, &Words::built_in(Lang::En)).contains("<td>100</td><td>0</td>"));
}

#[test]
fn cancelling_saves_a_wheel_work_and_the_heap_none() {
    let kept = first_round(0);
    let cancelled = first_round(90);
    assert!(cancelled.iter().all(|score| (100..130).contains(&score.fired)));
    assert!(cancelled[0].operations < kept[0].operations);
    assert_eq!(cancelled[3].operations, kept[3].operations);
}

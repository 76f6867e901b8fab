//! Lessons as the page takes them: baked, read back, and judged by the worker.

use halfwheel_course::site;
use halfwheel_shop::language;
use halfwheel_text::{Lang, Words};
use halfwheel_view::course::{AttemptStatus, Judgement, Progress, ProgressError};
use halfwheel_view::edit::{Edit, FaultKind};
use halfwheel_view::frame::Frames;

use crate::course;
use crate::learner::{Learner, baked};

#[test]
fn every_lesson_and_the_map_have_all_their_words() {
    let course = course();
    for words in Lang::ALL.map(Words::built_in) {
        let lessons = course.lessons().map(|lesson| site::lesson(&course, lesson, &words));
        let mut dumps: Vec<String> = lessons.map(|lesson| format!("{lesson:?}")).collect();
        dumps.push(format!("{:?}", site::map(&course, &words)));
        for dump in dumps {
            let keys = ["baked.course.", "\"choice.", "\"setting."];
            assert_eq!(keys.iter().find(|key| dump.contains(**key)), None, "{dump}");
        }
    }
}

#[test]
fn a_mend_replays_the_learners_fault_and_must_survive_others_too() {
    let mut learner = Learner::new("two-writes", "break");
    let broken = learner.with_fault("kind = 'drop'\nmessage = 'send'");
    learner.show(&broken);
    assert!(!learner.attempt.is_done, "the outcome waits for the end of the run");
    learner.play(&broken);
    assert!(learner.attempt.is_done);

    learner.go_on();
    assert_eq!(language::read(&learner.attempt.given), language::read(&broken));
    let lucky = learner.with_lever("send-then-write");
    learner.play(&lucky);
    assert!(learner.is_beaten());
    learner.attempt.face_failure();
    let sound = learner.with_lever("outbox");
    learner.play(&sound);
    assert!(learner.attempt.is_done);
}

#[test]
fn a_design_that_was_beaten_is_not_accepted_after_another_failure_has_been_played() {
    let mut learner = Learner::new("clocks", "break");
    let broken = learner.with_fault("kind = 'clock'\nnode = 'timeouts'\nat = '1s'\nby = '40s'");
    learner.play(&broken);
    learner.go_on();
    for delay in ["timer-message", "redis-zset"] {
        let design = learner.with_lever(delay);
        learner.play(&design);
        assert!(learner.is_beaten(), "{delay}");
        learner.attempt.face_failure();
    }
    let wheel = learner.with_lever("wheel");
    learner.play(&wheel);
    assert!(learner.attempt.is_done);
}

#[test]
fn a_reload_keeps_an_attempt_but_not_another_scenario() {
    let mut learner = Learner::new("two-writes", "mend");
    let lucky = learner.with_fault("kind = 'drop'\nmessage = 'send'");
    assert!(learner.reload(&lucky));
    let sound = learner.with_lever("outbox");
    learner.play(&sound);
    assert!(learner.attempt.is_done);
    assert!(!learner.reload("publish = 'tcc'"));
}

#[test]
fn a_broken_rule_is_named_before_the_run_has_played() {
    let mut learner = Learner::new("two-writes", "break");
    learner.show(&learner.attempt.given.clone());
    assert_eq!(learner.attempt.status, AttemptStatus::Untried);
    learner.show(&learner.with_fault("kind = 'crash'\nnode = 'orders'"));
    assert_eq!(learner.attempt.status, AttemptStatus::Judged(Judgement::FaultTooLong));
}

#[test]
fn a_step_allows_only_what_its_goal_accepts() {
    let allowed = |lesson, step| {
        let lesson = baked(lesson);
        lesson.steps[lesson.step_named(step).unwrap()].run.clone().unwrap().allowed
    };
    let drop = Edit::Inject { side: 0, fault_point: 0, kind: FaultKind::Drop, length: None };
    assert!(allowed("two-writes", "break").permits(&drop));
    assert!(!allowed("two-writes", "break").faults.contains(&FaultKind::DiskLoss));
    assert!(!allowed("two-writes", "break").permits(&Edit::PlaceOrder));
    assert!(!allowed("two-writes", "mend").permits(&drop));
}

/// The hint says: "Step to A's last yes, tap Coordinator, and crash it."
#[test]
fn the_last_hint_of_two_phase_commit_works_to_the_letter() {
    let mut learner = Learner::new("two-phase-commit", "break");
    let opened = learner.open_given();
    let request = Frames { document: opened.document, steps: 0..opened.outline.steps };
    let frames = learner.engine.ask(request).unwrap();
    let mut rows = frames.iter().filter_map(|frame| frame.sides[0].row());
    let last_yes = rows.rfind(|row| {
        row.label.contains("yes") && row.entity.as_ref().is_some_and(|order| order.label == "A")
    });
    let machines = &opened.outline.sides[0].machines;
    let coordinator = machines.iter().position(|machine| machine.name == "Coordinator").unwrap();
    let crash = Edit::InjectOnMachines {
        side: 0,
        kind: FaultKind::Crash,
        machines: vec![coordinator as u32],
        length: Some(learner.step().run.as_ref().unwrap().fault_length as i64),
    };
    let crashed = learner.edited(last_yes.unwrap().step, crash);
    learner.play(&crashed);
    assert!(learner.attempt.is_done, "{crashed}");
}

#[test]
fn a_challenge_counts_only_when_it_was_not_given_away() {
    let mut learner = Learner::new("make-a-ghost", "break");
    learner.attempt.give_up(&learner.lesson.steps[0]);
    learner.play(&learner.goal().solution.clone());
    assert_eq!(learner.attempt.status, AttemptStatus::Judged(Judgement::Met));
    assert_eq!(learner.earned(), Progress::default());

    let mut learner = Learner::new("make-a-ghost", "break");
    let another_way =
        learner.with_fault("kind = 'crash'\nnode = 'orders'\nafter = 'half-ack'\nfor = '5s'");
    learner.play(&another_way);
    assert!(learner.earned().has_finished("make-a-ghost"));
    assert!(learner.earned().has_par("make-a-ghost"));
}

#[test]
fn progress_of_format_1_stays_readable() {
    let saved = include_str!("../format-1/progress.txt");
    let progress = Progress::read(saved).unwrap();
    assert_eq!(progress.to_string(), saved);
    let from_windows = format!("\u{feff}{}", saved.replace('\n', "\r\n"));
    assert_eq!(Progress::read(&from_windows).as_ref(), Ok(&progress));
    assert_eq!(progress.first_undone(&baked("lost-commit")), Some(1));
}

#[test]
fn what_is_not_progress_is_refused() {
    assert_eq!(Progress::read("halfwheel-progress 2\n{}"), Err(ProgressError::Newer));
    let too_long = format!("halfwheel-progress 1\n{}", "a\n".repeat(Progress::MAX_BYTES));
    for text in ["", "two-writes", "halfwheel-progress 1\n<b>", &too_long] {
        assert_eq!(Progress::read(text), Err(ProgressError::Unreadable));
    }
}

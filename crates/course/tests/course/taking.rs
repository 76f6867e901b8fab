//! Lessons as the page takes them: baked, read back, and judged by the worker.

use halfwheel_course::site;
use halfwheel_shop::language;
use halfwheel_text::{Lang, Words};
use halfwheel_view::course::{AttemptStatus, Judgement, Progress};
use halfwheel_view::edit::{Edit, FaultKind};

use crate::course;
use crate::learner::{Learner, baked};

#[test]
fn every_lesson_and_the_map_have_all_their_words() {
    let course = course();
    for words in Lang::ALL.map(Words::built_in) {
        let lessons = course.lessons().map(|lesson| site::lesson(course, lesson, &words));
        let mut dumps: Vec<String> = lessons.map(|lesson| format!("{lesson:?}")).collect();
        dumps.push(format!("{:?}", site::map(course, &words)));
        for dump in dumps {
            let keys = ["baked.course.", "\"choice.", "\"setting."];
            assert_eq!(keys.iter().find(|key| dump.contains(**key)), None, "{dump}");
        }
    }
}

#[test]
fn a_fix_replays_the_learners_fault_and_must_survive_others_too() {
    let mut learner = Learner::new("sorted-set", "break");
    let broken = learner.with_fault("kind = 'throw'\nstep = 'cancel-order'");
    learner.show(&broken);
    assert!(!learner.attempt.is_done, "the outcome waits for the end of the run");
    learner.play(&broken);
    assert!(learner.attempt.is_done);

    learner.go_on();
    assert_eq!(language::read(&learner.attempt.given), language::read(&broken));
    let unsound = learner.with_lever("lua");
    learner.play(&unsound);
    assert!(!learner.attempt.is_done);
    let sound = learner.with_lever("lease");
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
fn a_reload_after_a_played_failure_keeps_the_attempt_but_not_another_scenario() {
    let mut learner = Learner::new("clocks", "mend");
    let unsound = learner.with_lever("timer-message");
    learner.play(&unsound);
    learner.attempt.face_failure();
    let changed = learner.with_lever("redis-zset");
    assert!(learner.reload(&changed));
    let sound = learner.with_lever("wheel");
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
        let lesson = baked(lesson, Lang::En);
        lesson.steps[lesson.step_named(step).unwrap()].run.clone().unwrap().allowed
    };
    let drop = Edit::Inject { side: 0, fault_point: 0, kind: FaultKind::Drop, length: None };
    assert!(allowed("two-writes", "break").permits(&drop));
    assert!(!allowed("two-writes", "break").faults.contains(&FaultKind::DiskLoss));
    assert!(!allowed("two-writes", "break").permits(&Edit::PlaceOrder));
    assert!(!allowed("two-writes", "mend").permits(&drop));
    assert!(!allowed("two-writes", "send-first").permits(&drop), "the answer is about its own run");
    assert!(allowed("two-writes", "say").permits(&drop));
    assert!(allowed("dead-letters", "mend").actions && !allowed("backlog", "mend").actions);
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

//! Steps in which the learner writes code. `check` grades the answers that their authors list.

use halfwheel_course::{LessonKind, Task};
use halfwheel_view::course::{AttemptStatus, CodeFailure, LineEdit};
use halfwheel_view::source::{SourceChange, WriteSource};

use crate::course;
use crate::learner::{Learner, document};

/// Types the whole code into a scenario, and presses Check.
fn check(learner: &mut Learner, scenario: &str, code: &str) -> Option<CodeFailure> {
    let change = SourceChange::Replace(code.into());
    let write = WriteSource { document: document(scenario), change, has_safe_consumer: false };
    let answer = learner.engine.ask(write).unwrap();
    let request = learner.step().exercise().unwrap().check(answer);
    let failure = learner.engine.ask(request).unwrap();
    learner.attempt.end_check(code.into(), failure.clone());
    failure
}

fn refusal(lesson: &str, code: &str) -> String {
    let mut learner = Learner::new(lesson, "write");
    let given = learner.attempt.given.clone();
    let failure = check(&mut learner, &given, code).unwrap_or_else(|| panic!("{code} passes"));
    assert!(!learner.attempt.is_done);
    failure.reason.plain()
}

#[test]
fn every_write_step_lists_two_right_answers_and_a_wrong_one() {
    let exercises = course().lessons().filter(|lesson| lesson.kind == LessonKind::Exercise);
    assert!(exercises.count() >= 8);
    for lesson in course().lessons() {
        for step in lesson.steps.iter().filter(|step| step.task == Task::Write) {
            let (right, wrong) = (&step.plan.right, &step.plan.wrong);
            assert!(right.len() >= 2 && right[0] != right[1] && !wrong.is_empty(), "{}", lesson.id);
        }
    }
}

#[test]
fn a_wrong_answer_comes_with_its_run_and_is_put_right_on_that_run() {
    let mut learner = Learner::new("write-listener", "write");
    let exercise = learner.step().exercise().unwrap().clone();
    let given = learner.attempt.given.clone();
    let wrong = exercise.gap.fill("return COMMIT_MESSAGE;");
    let failure = check(&mut learner, &given, &wrong).unwrap();
    assert!(failure.reason.plain().ends_with(": phantom message."));

    let insert = "orderMapper.insert(order);";
    let (added, line) = exercise.gap.edit(&wrong, LineEdit::Add { line: insert, below: None });
    let (right, _) = exercise.gap.edit(&added, LineEdit::Up(line.unwrap()));
    assert!(learner.attempt.is_outdated_by(&right) && !learner.attempt.is_outdated_by(&wrong));
    assert_eq!(check(&mut learner, &failure.run.unwrap(), &right), None);
    assert!(learner.earned().has_finished("write-listener"));
}

#[test]
fn code_that_avoids_the_task_is_refused() {
    assert!(refusal("write-consumer", "").contains("onMessage"));
    assert!(refusal("write-consumer", "public void onMessage(Order o) {").starts_with("Line 1"));
    let always_throws = "public void onMessage(Order o) { throw new RuntimeException(); }";
    assert!(refusal("write-consumer", always_throws).contains("no stock is deducted"));
    let throws_on_a_duplicate = "@Transactional public void onMessage(Order o) {
        recordMapper.insert(o.getId()); stockMapper.deduct(o.getId()); }";
    let reason = refusal("write-consumer", throws_on_a_duplicate);
    assert!(reason.contains("dead-lettered"), "{reason}");
    let gap = Learner::new("write-listener", "write").step().exercise().unwrap().gap.clone();
    assert!(
        refusal("write-listener", &gap.fill("return ROLLBACK_MESSAGE;")).contains("never stored")
    );
}

#[test]
fn the_fix_of_a_break_opens_with_the_learners_fault_and_the_code() {
    let mut learner = Learner::new("two-writes", "break");
    learner.play(&learner.with_fault("kind = 'drop'\nmessage = 'send'"));
    learner.go_on();
    let given = &learner.attempt.given;
    assert!(given.contains("drop") && !given.contains("crash") && given.contains("createOrder"));
    assert_eq!(learner.attempt.status, AttemptStatus::Untried);
}

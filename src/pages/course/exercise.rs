//! Has a worker check the code of a `write` step when the learner asks, and plays what fails.

use halfwheel_view::course::{AttemptStatus, CheckCode, CodeFailure};
use halfwheel_view::edit::Edit;
use halfwheel_view::problem::Problem;
use halfwheel_view::source::ReadSource;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::learner::Learner;
use crate::answer::use_answer;

pub fn follow_code(learner: Learner) {
    let app = learner.app;
    Effect::new(move || {
        let place = learner.place.read();
        let exercise = place.as_ref().and_then(|place| place.step().exercise());
        if app.exercise.read_untracked().as_ref() != exercise {
            app.exercise.set(exercise.cloned());
        }
    });
    on_cleanup(move || app.exercise.set(None));

    let source = use_answer(move || {
        let document = app.exercise.read().as_ref().and(app.written_document())?;
        Some(ReadSource { document })
    });
    let code = Memo::new(move |_| source.get().and_then(|source| source.code).unwrap_or_default());
    Effect::new(move || {
        let is_outdated = code.with(|code| learner.attempt.read_untracked().is_outdated_by(code));
        withdraw_verdict(learner, is_outdated);
    });
    Effect::new(move || withdraw_verdict(learner, app.is_typing.get()));
    // A failure is worded by the worker, so in another language it must be checked again.
    Effect::new(move || {
        app.language.track();
        if matches!(learner.attempt.read_untracked().status, AttemptStatus::Failed(_)) {
            learner.attempt.write().status = AttemptStatus::Searching;
        }
    });
    let request = Memo::new(move |_| wanted_check(learner));
    Effect::new(move || check(learner, request.get(), code));
}

fn withdraw_verdict(learner: Learner, is_outdated: bool) {
    let has_status = learner.attempt.read_untracked().status != AttemptStatus::Untried;
    if is_outdated && has_status && learner.app.exercise.read_untracked().is_some() {
        learner.attempt.write().status = AttemptStatus::Untried;
    }
}

/// A press just after a keystroke is about the code that is still on its way.
fn wanted_check(learner: Learner) -> Option<CheckCode> {
    let app = learner.app;
    let is_due = learner.attempt.try_read()?.status == AttemptStatus::Searching
        && app.pending_changes.get() == 0;
    let answer = app.written_document().filter(|_| is_due)?.text;
    Some(app.exercise.read().as_ref()?.check(answer))
}

/// A check has a worker of its own, so the stage can be used while it runs.
fn check(learner: Learner, request: Option<CheckCode>, code: Memo<String>) {
    let app = learner.app;
    let Some(request) = request else {
        if app.exercise.read_untracked().is_some() {
            learner.trial.set(None);
        }
        return;
    };
    let engine = app.new_engine();
    let answer = engine.ask(request.clone());
    learner.trial.set(Some(engine));
    spawn_local(async move {
        let answer = answer.await;
        if untrack(|| wanted_check(learner)) != Some(request) {
            return;
        }
        let unchecked = |problem: Problem| {
            Some(CodeFailure { reason: problem.cause, faults: Vec::new(), run: None })
        };
        let failure = answer.unwrap_or_else(unchecked);
        let run = failure.as_ref().and_then(|failure| failure.run.clone());
        learner.attempt.write().end_check(code.get_untracked(), failure);
        if let Some(scenario) = run {
            app.is_code_large.set(false);
            learner.is_folded.set(true);
            app.attempt(app.edit_and_play(Edit::PlayFailure { scenario }));
        }
    });
}

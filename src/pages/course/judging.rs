//! Keeps the stage within a step's rules, and has the worker judge what is on it.

use halfwheel_view::course::{AttemptStatus, Judge, LessonKind, Task, Trial, TrialOutcome};
use halfwheel_view::document::Document;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::learner::{Learner, Place};

pub fn follow_stage(learner: Learner) {
    limit_stage(learner);
    Effect::new(move || judge(learner));
    Effect::new(move || settle_at_the_end(learner));
    let trial = Memo::new(move |_| wanted_trial(learner));
    Effect::new(move || run_trial(learner, trial.get()));
    Effect::new(move || record(learner));
}

fn limit_stage(learner: Learner) {
    let app = learner.app;
    Effect::new(move || {
        let place = learner.place.read();
        let run = place.as_ref().and_then(|place| place.step().run.as_ref());
        app.allowed.set(run.map(|run| run.allowed.clone()));
        app.front_panel.set(run.map(|run| run.panel));
    });
    let is_guessing = Memo::new(move |_| {
        let place = learner.place.read();
        place.as_ref().is_some_and(|place| learner.attempt.read().is_guessing(place.step()))
    });
    Effect::new(move || app.is_guessing.set(is_guessing.get()));
    let is_diagnosing = Memo::new(move |_| {
        let place = learner.place.read();
        let asks = |place: &Place| {
            place.lesson.kind == LessonKind::Symptom && place.step().task == Task::Ask
        };
        place.as_ref().is_some_and(asks) && !learner.attempt.read().is_done
    });
    Effect::new(move || app.is_diagnosing.set(is_diagnosing.get()));
    on_cleanup(move || {
        app.is_diagnosing.set(false);
        app.allowed.set(None);
        app.front_panel.set(None);
        app.is_guessing.set(false);
    });
}

/// The document on the stage, unless it is about to be replaced.
fn settled_document(learner: Learner) -> Option<Document> {
    let app = learner.app;
    let is_settled = app.pending_changes.get() == 0 && app.visit.read_value().has_story;
    app.document().filter(|_| is_settled)
}

/// Code is not judged as it changes, but checked when the learner asks.
fn written_goal(learner: Learner) -> Option<String> {
    let place = learner.place.read();
    let goal = place.as_ref()?.step().goal.as_ref().filter(|goal| goal.exercise.is_none())?;
    Some(goal.written.clone())
}

/// The request that would judge the scenario on the stage, unless that has been judged.
fn wanted_judgement(learner: Learner) -> Option<Judge> {
    let document = settled_document(learner)?;
    let attempt = learner.attempt.try_read_untracked()?;
    if attempt.judged_scenario() == Some(&document.text) {
        return None;
    }
    Some(Judge { goal: written_goal(learner)?, given: attempt.given.clone(), attempt: document })
}

fn judge(learner: Learner) {
    let Some(request) = wanted_judgement(learner) else { return };
    let answer = learner.app.ask(request.clone());
    learner.app.attempt(async move {
        let assessment = answer.await?;
        if untrack(|| wanted_judgement(learner)).as_ref() == Some(&request) {
            learner.attempt.write().assess(request.attempt.text, assessment);
        }
        Ok(())
    });
}

fn settle_at_the_end(learner: Learner) {
    let is_due = learner.attempt.with(|attempt| {
        attempt.status == AttemptStatus::Playing
            && learner.app.player.is_at_end()
            && settled_document(learner)
                .is_some_and(|on_stage| attempt.judged_scenario() == Some(&on_stage.text))
    });
    if is_due {
        learner.attempt.write().reach_end();
    }
}

fn wanted_trial(learner: Learner) -> Option<Trial> {
    let attempt = learner.attempt.try_read()?;
    let design =
        attempt.judged_scenario().filter(|_| attempt.status == AttemptStatus::Searching)?;
    Some(Trial { goal: written_goal(learner)?, design: design.into() })
}

/// A trial has a worker of its own, so the stage can be used while it runs.
fn run_trial(learner: Learner, request: Option<Trial>) {
    let Some(request) = request else { return learner.trial.set(None) };
    let engine = learner.app.new_engine();
    let answer = engine.ask(request.clone());
    learner.trial.set(Some(engine));
    spawn_local(async move {
        let answer = answer.await;
        if untrack(|| wanted_trial(learner)) == Some(request) {
            let outcome = answer.map_err(|problem| learner.app.report(problem));
            learner.attempt.write().end_trial(outcome.unwrap_or(TrialOutcome::Unproven));
        }
    });
}

fn record(learner: Learner) {
    let attempt = learner.attempt.read();
    if let Some(place) = learner.place.read().as_ref().filter(|_| attempt.is_done) {
        learner.add_progress(|progress| attempt.record(&place.lesson, place.index, progress));
    }
}

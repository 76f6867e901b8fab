//! Loads what the address names, and puts a lesson's step on the stage.

use std::sync::Arc;

use futures::future::abortable;
use halfwheel_view::address::Fragment;
use halfwheel_view::course::{Attempt, CarryFaults, CourseMap, Lesson, LessonKind, Resume, Task};
use halfwheel_view::document::{Document, Seek};
use halfwheel_view::outline::Panel;
use halfwheel_view::problem::Problem;
use halfwheel_view::protocol::decode;
use halfwheel_view::{Rich, Step};
use leptos::prelude::*;

use super::learner::{Learner, Place};
use super::{own, saved_attempts, saved_progress};
use crate::browser::{boot, dom};
use crate::route::{Page, Pane};

const END: Seek = Seek::Step(Step::MAX);

#[derive(Clone)]
pub enum Shown {
    Loading,
    /// Says why what the address names could not be loaded.
    Missing(Rich),
    Map(Arc<CourseMap>),
    Cards(Arc<Lesson>),
    /// The learner's place, beside the stage.
    Lesson,
}

/// Loads again at each new address and each change of language.
pub fn follow_route(learner: Learner) -> ReadSignal<Shown> {
    let app = learner.app;
    let shown = RwSignal::new(Shown::Loading);
    Effect::new(move || {
        let route = app.route.get();
        app.language.track();
        if Page::of(&route) != Page::Lessons {
            return;
        }
        let (loading, handle) = abortable(load(learner, route, shown));
        on_cleanup(move || handle.abort());
        app.attempt(async move { loading.await.unwrap_or(Ok(())) });
    });
    shown.read_only()
}

async fn load(learner: Learner, route: Fragment, shown: RwSignal<Shown>) -> Result<(), Problem> {
    let app = learner.app;
    let words = untrack(|| app.words());
    let missing = |id: &str| words.rich("course.missing", &[("id", id)]);
    let lesson = match route.get("lesson") {
        None => None,
        Some(id) if own::is_named(&route) => Some(own::load(app, id, &route).await),
        Some(id) => {
            let bytes =
                boot::asset(&Lesson::path(id, words.lang)).await.filter(|_| Lesson::is_id(id));
            Some(bytes.map(|bytes| decode(&bytes)).ok_or_else(|| missing(id)))
        }
    };
    let page = match lesson.map(|lesson| lesson.map(Arc::<Lesson>::new)) {
        None => {
            let path = CourseMap::path(words.lang);
            let map = boot::asset(&path).await.map(|bytes| Shown::Map(Arc::new(decode(&bytes))));
            map.unwrap_or_else(|| Shown::Missing(missing(&path)))
        }
        Some(Err(why)) => Shown::Missing(why),
        Some(Ok(lesson)) => {
            match step_to_open(&lesson, &route, app.is_presenting.get_untracked()) {
                None => Shown::Cards(lesson),
                Some(index) => {
                    let address = route.without("part").without("card");
                    return open(learner, Place { lesson, index, address }, shown).await;
                }
            }
        }
    };
    learner.place.set(None);
    learner.attempt.set(Attempt::default());
    learner.progress.set(saved_progress::load());
    shown.set(page);
    dom::mark_once("halfwheel:playing");
    Ok(())
}

/// The step that the address names, or else the first that is not done. A card opens only if it is
/// named and has a run. A room starts from the beginning.
fn step_to_open(lesson: &Lesson, route: &Fragment, is_presenting: bool) -> Option<usize> {
    let named = route.get("part").and_then(|id| lesson.step_named(id));
    if lesson.kind == LessonKind::Cards {
        return named.filter(|index| lesson.steps[*index].run.is_some());
    }
    named
        .or_else(|| saved_progress::load().first_undone(lesson).filter(|_| !is_presenting))
        .or(Some(0))
}

async fn open(learner: Learner, place: Place, shown: RwSignal<Shown>) -> Result<(), Problem> {
    let app = learner.app;
    // The stage still has this address's story, so only the language has changed.
    if let Some(before) = learner.place.get_untracked().filter(|_| app.visit.read_value().has_story)
    {
        learner.place.set(Some(Place { index: before.index, ..place }));
        return Ok(());
    }
    // A room starts afresh, whatever the teacher has tried.
    let is_presenting = app.is_presenting.get_untracked();
    let saved =
        if is_presenting { Fragment::default() } else { saved_attempts::load(&place, place.index) };
    let left = saved.get(saved_attempts::TEXT).map(|text| (place.document(text.into()), END));
    let work = app.take_linked().await.or(left);
    let given = given_scenario(learner, &place).await?;
    let (given, work) = match work {
        Some(work) if place.step().exercise().is_some() => (given, Some(work)),
        Some(work) => match made_from(learner, &place, &work.0).await {
            Some(made_from) => (made_from, Some(work)),
            None => (given, None),
        },
        None => (given, None),
    };
    let mut attempt = Attempt::new(place.step(), given.clone());
    let has_a_run_to_watch = work.as_ref().map_or(attempt.is_done, |work| work.1 == Seek::Step(0));
    attempt.restore(&saved);
    let is_answered = place.step().task == Task::Predict && attempt.is_done;
    let fresh = (place.document(given), if is_answered { END } else { place.opening() });
    let is_exercise = place.step().exercise().is_some();
    let is_first_in_embed =
        boot::is_embedded() && matches!(*shown.read_untracked(), Shown::Loading);
    let part = (place.lesson.steps.len() > 1 && !is_presenting).then(|| place.step().id.clone());

    set_controls(learner, &place);
    saved_progress::note_path(&place);
    learner.attempt.set(attempt);
    learner.place.set(Some(place));
    learner.is_folded.set(false);
    match work {
        // The given code goes first, so that the stage has a run even if the learner's cannot.
        Some((document, seek)) if is_exercise => {
            app.provide(fresh.0, fresh.1).await?;
            let _ = app.open(document, seek).await;
        }
        work => {
            let (document, seek) = work.unwrap_or(fresh);
            app.provide(document, seek).await?;
        }
    }
    // Without its step in the address, a reload would pass over one that has just been done.
    if let Some(part) = part {
        app.note_parameter("part", &part);
    }
    if !matches!(*shown.read_untracked(), Shown::Lesson) {
        shown.set(Shown::Lesson);
    }
    app.player.start(has_a_run_to_watch && !is_exercise && !is_first_in_embed && !is_presenting);
    Ok(())
}

/// The scenario that an attempt was made from, if it can have been made in this step.
async fn made_from(learner: Learner, place: &Place, attempt: &Document) -> Option<String> {
    let step = place.step();
    let request = Resume {
        goal: step.goal.as_ref()?.written.clone(),
        scenario: step.run.as_ref()?.scenario.clone(),
        attempt: attempt.clone(),
    };
    learner.app.ask(request).await.ok()?
}

/// The step's own scenario, with the faults by which the learner won the step before.
async fn given_scenario(learner: Learner, place: &Place) -> Result<String, Problem> {
    let step = place.step();
    let scenario = step.run.as_ref().map(|run| run.scenario.clone()).unwrap_or_default();
    let mut before = Attempt::default();
    if step.goal.as_ref().is_some_and(|goal| goal.replays_faults) {
        before.restore(&saved_attempts::load(place, place.index - 1));
    }
    match before.winner {
        Some(earlier) => learner.app.ask(CarryFaults { scenario, earlier }).await,
        None => Ok(scenario),
    }
}

/// Brings the step's panel forward, and makes a new fault as long as the step allows.
fn set_controls(learner: Learner, place: &Place) {
    let Some(run) = &place.step().run else { return };
    let app = learner.app;
    app.fault_length.set(Some(run.fault_length));
    app.is_code_large.set(place.step().exercise().is_some());
    app.pane.set(match run.panel {
        Panel::Code => Some(Pane::Code),
        Panel::Console => Some(Pane::Console),
        _ => None,
    });
}

//! Loads what the address names, and puts a lesson's step on the stage.

use std::sync::Arc;

use futures::future::abortable;
use halfwheel_view::Rich;
use halfwheel_view::address::Fragment;
use halfwheel_view::course::{Attempt, CarryFaults, CourseMap, Lesson, LessonKind, Resume};
use halfwheel_view::document::{Document, Seek};
use halfwheel_view::outline::Panel;
use halfwheel_view::problem::Problem;
use halfwheel_view::protocol::decode;
use leptos::prelude::*;

use super::learner::{Learner, Place};
use super::{own, saved_progress};
use crate::browser::{boot, dom};
use crate::route::{Page, Pane};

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
    let before = learner.place.get_untracked();
    // The stage still has this address's story, so only the language has changed.
    if let Some(before) = before.as_ref().filter(|_| app.visit.read_value().has_story) {
        learner.place.set(Some(Place { index: before.index, ..place }));
        return Ok(());
    }
    let resumed = resume(learner, &place).await;
    let is_resumed = resumed.is_some();
    let (given, document, seek) = match resumed {
        Some(resumed) => resumed,
        None => {
            let given = given_scenario(learner, &place, before.as_ref()).await?;
            (given.clone(), place.document(given), place.opening())
        }
    };
    let attempt = Attempt::new(place.step(), given);
    let is_first_in_embed =
        boot::is_embedded() && matches!(*shown.read_untracked(), Shown::Loading);
    let has_a_run_to_watch = if is_resumed { seek == Seek::Step(0) } else { attempt.is_done };

    set_controls(learner, &place);
    learner.attempt.set(attempt);
    learner.place.set(Some(place));
    learner.is_folded.set(false);
    app.provide(document, seek).await?;
    if !matches!(*shown.read_untracked(), Shown::Lesson) {
        shown.set(Shown::Lesson);
    }
    app.player
        .start(has_a_run_to_watch && !is_first_in_embed && !app.is_presenting.get_untracked());
    Ok(())
}

/// Returns the attempt in the address, after the scenario that it was made from, if it belongs to
/// this step.
async fn resume(learner: Learner, place: &Place) -> Option<(String, Document, Seek)> {
    let (document, seek) = learner.app.take_linked().await?;
    let step = place.step();
    let request = Resume {
        goal: step.goal.as_ref()?.written.clone(),
        scenario: step.run.as_ref()?.scenario.clone(),
        attempt: document.clone(),
    };
    let given = learner.app.ask(request).await.ok()??;
    Some((given, document, seek))
}

/// The step's own scenario, with the learner's faults if they have just won the step before.
async fn given_scenario(
    learner: Learner,
    place: &Place,
    before: Option<&Place>,
) -> Result<String, Problem> {
    let step = place.step();
    let scenario = step.run.as_ref().map(|run| run.scenario.clone()).unwrap_or_default();
    let replays_faults = step.goal.as_ref().is_some_and(|goal| goal.replays_faults);
    let follows = before.is_some_and(|before| {
        before.lesson.id == place.lesson.id && before.index + 1 == place.index
    });
    let winner = learner.attempt.read_untracked().winner.clone();
    match winner.filter(|_| replays_faults && follows) {
        Some(earlier) => learner.app.ask(CarryFaults { scenario, earlier }).await,
        None => Ok(scenario),
    }
}

/// Brings the step's panel forward, and makes a new fault as long as the step allows.
fn set_controls(learner: Learner, place: &Place) {
    let Some(run) = &place.step().run else { return };
    let app = learner.app;
    app.fault_length.set(Some(run.fault_length));
    app.pane.set(match run.panel {
        Panel::Code => Some(Pane::Code),
        Panel::Console => Some(Pane::Console),
        _ => None,
    });
}

//! What the learner has done in each step, kept for as long as the tab is open.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};

use halfwheel_view::address::Fragment;
use halfwheel_view::course::LessonKind;
use leptos::prelude::*;

use super::learner::{Learner, Place};
use crate::browser::{boot, storage};

/// The parameter that holds the text on the stage, if the learner has changed it.
pub const TEXT: &str = "text";

thread_local! {
    /// The figures in one page share a tab's storage, so they have only this.
    static THIS_VISIT: RefCell<Vec<(String, Fragment)>> = RefCell::default();
}

pub fn follow_attempt(learner: Learner) {
    Effect::new(move |_| {
        let document = learner.app.written_document()?;
        let place = learner.place.get_untracked()?;
        let attempt = learner.attempt.read();
        let saved = match &place.step().goal {
            // Whoever comes back to a challenge that they gave up may try it afresh.
            _ if attempt.saw_solution && place.lesson.kind == LessonKind::Challenge => {
                Fragment::default()
            }
            Some(_) if document.text != attempt.given => attempt.saved().with(TEXT, &document.text),
            _ => attempt.saved(),
        };
        save(name(&place, place.index), saved);
        Some(())
    });
}

pub fn load(place: &Place, step: usize) -> Fragment {
    let name = name(place, step);
    let known = THIS_VISIT.with_borrow(|all| Some(all.iter().find(|one| one.0 == name)?.1.clone()));
    let stored = || storage::load_for_tab(&name).filter(|_| !boot::is_embedded());
    known.or_else(|| Some(Fragment::parse(&stored()?))).unwrap_or_default()
}

fn save(name: String, saved: Fragment) {
    if !boot::is_embedded() {
        storage::save_for_tab(&name, &saved.to_string());
    }
    THIS_VISIT.with_borrow_mut(|all| {
        all.retain(|(known, _)| *known != name);
        all.push((name, saved));
    });
}

/// A teacher who edits a lesson keeps its ids, so the name also has a hash of what the step asks.
fn name(place: &Place, step: usize) -> String {
    let step = &place.lesson.steps[step];
    let marks: Vec<bool> = step.answers.iter().map(|answer| answer.is_right).collect();
    let mut hasher = DefaultHasher::new();
    (step.run.as_ref().map(|run| &run.scenario), marks).hash(&mut hasher);
    format!("attempt.{}/{}.{:x}", place.lesson.id, step.id, hasher.finish())
}

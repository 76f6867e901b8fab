//! The mark of a lesson that is finished, or of a challenge that was met at par.

use leptos::prelude::*;

use crate::pages::course::learner::Learner;

#[component]
pub fn Tick(id: String) -> impl IntoView {
    let learner = Learner::get();
    move || {
        let progress = learner.progress.read();
        let (sign, key) = match progress.has_par(&id) {
            true => ("★", "course.at-par"),
            false => progress.has_finished(&id).then_some(("✓", "course.done"))?,
        };
        let meaning = learner.app.words().get(key);
        Some(view! { <span class="tick" role="img" aria-label=meaning>{sign}</span> })
    }
}

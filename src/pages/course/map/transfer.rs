//! Moving progress between browsers, as a file.

use std::sync::Arc;

use halfwheel_view::course::{CourseMap, Progress, ProgressError};
use leptos::ev::{Event, Targeted};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{File, HtmlInputElement};

use crate::browser::files;
use crate::pages::course::learner::Learner;
use crate::pages::course::saved_progress;
use crate::ui::Button;

#[component]
pub fn Transfer(map: Arc<CourseMap>) -> impl IntoView {
    let learner = Learner::get();
    let app = learner.app;
    let choose = move |event: Targeted<Event, HtmlInputElement>| {
        let field = event.target();
        if let Some(file) = field.files().and_then(|files| files.get(0)) {
            spawn_local(import(learner, file, map.clone()));
        }
        // The same file can then be chosen again.
        field.set_value("");
    };
    let where_it_is = move || {
        learner.progress.track();
        app.words().get(if saved_progress::is_kept() { "course.kept" } else { "course.not-kept" })
    };
    view! {
        <div class="transfer">
            <p>{where_it_is}</p>
            <div class="buttons">
                <Button
                    class="small"
                    label=app.text("course.export")
                    on:click=|_| saved_progress::export()
                />
                <label class="button small">
                    {app.text("course.import")}
                    <input type="file" class="unseen" accept=".txt,text/plain" on:change:target=choose />
                </label>
            </div>
        </div>
    }
}

/// An import adds to what has been done here, and never takes from it.
async fn import(learner: Learner, file: File, map: Arc<CourseMap>) {
    let bytes = files::read_start(&file, Progress::MAX_BYTES + 1).await.unwrap_or_default();
    let mut outcome = Ok(());
    learner.add_progress(|progress| outcome = progress.import(&bytes, &map));
    let key = match outcome {
        Ok(()) if saved_progress::is_kept() => "course.progress.imported",
        Ok(()) => "course.progress.imported-for-now",
        Err(ProgressError::Newer) => "course.progress.newer",
        Err(ProgressError::TooLarge) => "course.progress.too-large",
        Err(ProgressError::Unreadable) => "course.progress.unreadable",
    };
    learner.app.say(untrack(|| learner.app.words()).get(key));
}

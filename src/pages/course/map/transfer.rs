//! Moving progress between browsers, as a file.

use halfwheel_view::course::ProgressError;
use leptos::ev::{Event, Targeted};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{File, HtmlInputElement};

use crate::pages::course::learner::Learner;
use crate::pages::course::saved_progress;
use crate::ui::Button;

#[component]
pub fn Transfer() -> impl IntoView {
    let learner = Learner::get();
    let app = learner.app;
    let choose = move |event: Targeted<Event, HtmlInputElement>| {
        let field = event.target();
        if let Some(file) = field.files().and_then(|files| files.get(0)) {
            spawn_local(import(learner, file));
        }
        // The same file can then be chosen again.
        field.set_value("");
    };
    view! {
        <div class="transfer">
            <p>{app.text("course.kept")}</p>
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
async fn import(learner: Learner, file: File) {
    let key = match saved_progress::read_file(&file).await {
        Ok(imported) => {
            learner.add_progress(|progress| progress.merge(imported));
            "course.progress.imported"
        }
        Err(ProgressError::Newer) => "course.progress.newer",
        Err(ProgressError::Unreadable) => "course.progress.unreadable",
    };
    learner.app.say(untrack(|| learner.app.words()).get(key));
}

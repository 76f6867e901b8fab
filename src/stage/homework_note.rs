//! The line above a scenario that has the rules of a task, which leads to the student's page.

use halfwheel_view::homework::{SetHomework, address};
use halfwheel_view::problem::Problem;
use leptos::prelude::*;

use crate::app::App;
use crate::route::Page;
use crate::ui::Button;

#[component]
pub fn HomeworkNote() -> impl IntoView {
    let app = App::get();
    let is_shown = move || {
        let is_wanted = app.page.get().has_readers_document() && !app.is_presenting.get();
        is_wanted && app.outline().is_some_and(|outline| outline.is_homework)
    };
    let open = move || {
        let Some(document) = untrack(|| app.document()) else { return };
        app.attempt(async move {
            let handout = app.ask(SetHomework { document }).await?.handout;
            let handout = handout.map_err(|cause| Problem { cause, place: None })?;
            app.navigate(address(Page::Homework.name(), &handout.task));
            Ok(())
        });
    };
    view! {
        <Show when=is_shown>
            <div class="homework-note">
                <span>{app.text("teach.homework.note")}</span>
                <Button class="small" label=app.text("teach.homework.open") on_press=open />
            </div>
        </Show>
    }
}

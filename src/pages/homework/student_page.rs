//! A task beside the stage. The address holds the student's work, so a reload keeps it.

use halfwheel_view::Step;
use halfwheel_view::document::{Document, Origin, Seek};
use halfwheel_view::homework::{Assignment, OpenSettings, Task, address};
use halfwheel_view::problem::Problem;
use leptos::prelude::*;

use super::task::{OpenTask, Rules, Unopened};
use super::verdict::LiveVerdict;
use crate::answer::use_answer;
use crate::app::App;
use crate::command::Command;
use crate::route::Page;
use crate::sheet::Sheet;
use crate::sheets::Fields;
use crate::stage::Stage;
use crate::ui::Button;

#[component]
pub fn HomeworkPage() -> impl IntoView {
    let app = App::get();
    let open = OpenTask::new(app);
    let is_on_stage = RwSignal::new(false);
    // Each arrival at an address sets the route. A change of name or of language keeps the story.
    Effect::new(move || {
        app.route.track();
        let Some(task) = open.task.get().filter(|_| app.page.get_untracked() == Page::Homework)
        else {
            return;
        };
        app.allowed.set(Some(task.allowed.clone()));
        app.assignment.set(Some(task.assignment));
        let is_new = untrack(|| app.document())
            .is_none_or(|shown| shown.origin != Origin::Own && shown.text != task.given);
        if is_new || !app.visit.read_value().has_story {
            app.attempt(async move {
                begin(app, task).await?;
                is_on_stage.try_set(true);
                Ok(())
            });
        }
    });
    on_cleanup(move || {
        app.allowed.set(None);
        app.assignment.set(None);
    });
    view! {
        <Show when=move || is_on_stage.get() && open.task.read().is_some() fallback=move || view! { <Unopened open /> }>
            <div class="homework-page without-menu" class:of-code=move || app.is_for_code()>
                <TaskPanel open />
                <Stage />
            </div>
        </Show>
    }
}

fn given(task: &Task) -> Document {
    Document {
        text: task.given.clone(),
        origin: Origin::Provided(task.title.clone()),
        ..Document::default()
    }
}

/// The given scenario goes first, so that the stage has a run even if the work in the address does
/// not compile. With the whole run drawn, every arrow can be tapped.
async fn begin(app: App, task: Task) -> Result<(), Problem> {
    let linked = app.take_linked().await;
    app.fault_length.set(Some(task.fault_length));
    app.is_code_large.set(task.assignment == Assignment::Code);
    app.provide(given(&task), Seek::Step(Step::MAX)).await?;
    if let Some((document, seek)) = linked {
        // The stage itself says what is wrong with work that cannot run.
        let _ = app.open(document, seek).await;
    }
    Ok(())
}

#[component]
fn TaskPanel(open: OpenTask) -> impl IntoView {
    let app = App::get();
    let settings = use_answer(move || {
        Some(OpenSettings { task: open.packed.get(), document: app.document()? })
    });
    // Undo brings the work back.
    let start_over = move || {
        if let Some(task) = open.task.get_untracked() {
            app.attempt(app.open(given(&task), Seek::Step(Step::MAX)));
        }
    };
    let kind =
        move || {
            Some(app.words().get(&format!(
                "teach.homework.{}.label",
                open.task.read().as_ref()?.assignment.name()
            )))
        };
    view! {
        <section class="task-panel" aria-labelledby="step-title">
            <div class="brief" tabindex="0">
                <h2 id="step-title"><span class="task">{kind}</span> {move || open.task.get().map(|task| task.title)}</h2>
                <Rules open />
                <Fields fields=Signal::derive(move || settings.get().unwrap_or_default()) />
            </div>
            <div class="outcome">
                <LiveVerdict open />
                <div class="buttons">
                    <Button class="small primary" label=app.text("doing.hand-in") command=Command::OpenSheet(Sheet::HandIn) />
                    <Button class="small quiet" label=app.text("course.again") on_press=start_over />
                    <a class="button small quiet" href=move || address(Page::Grade.name(), &open.packed.read()).to_string()>
                        {app.text("grading.title")}
                    </a>
                </div>
            </div>
        </section>
    }
}

//! The grade of the work on the stage, which follows each change.

use halfwheel_text::count;
use halfwheel_view::edit::Edit;
use halfwheel_view::homework::{Answer, Grade, GradeAnswer, Verdict, Work};
use leptos::prelude::*;

use super::task::OpenTask;
use crate::answer::use_long_answer;
use crate::app::App;
use crate::ui::{Button, RichText};

#[component]
pub fn LiveVerdict(open: OpenTask) -> impl IntoView {
    let app = App::get();
    let (grade, runs) = use_long_answer(move || {
        let is_settled = !app.is_typing.get() && app.pending_changes.get() == 0;
        let work = Work::Scenario(app.written_document().filter(|_| is_settled)?.text);
        let answer = Answer { source: String::new(), student: String::new(), work };
        Some(GradeAnswer { task: open.packed.get(), answer })
    });
    let waiting = move || match runs.get() {
        0 => app.words().get("doing.checking"),
        runs => app.words().fill("course.outcome.searching", &[("runs", &count(runs))]),
    };
    let body = move || match grade.get() {
        None => view! { <div class="grade waiting"><p aria-hidden="true">{waiting}</p></div> }
            .into_any(),
        Some(Err(problem)) => {
            view! { <div class="grade parked"><p><RichText text=problem.cause /></p></div> }
                .into_any()
        }
        Some(Ok(grade)) => view! { <GradeCard grade /> }.into_any(),
    };
    view! { <div role="status">{body}</div> }
}

#[component]
fn GradeCard(grade: Grade) -> impl IntoView {
    let app = App::get();
    let Grade { verdict, reason, faults, failure, .. } = grade;
    let play = failure.map(|scenario| {
        let play = move || {
            app.is_code_large.set(false);
            app.attempt(app.edit_and_play(Edit::PlayFailure { scenario: scenario.clone() }));
        };
        view! { <Button class="small" icon="play" label=app.text("source.play") on_press=play /> }
    });
    let (class, key) = match verdict {
        Verdict::Pass => ("grade holds", "doing.passed"),
        _ => ("grade parked", "doing.not-yet"),
    };
    view! {
        <div class=class>
            <div>
                <p><b>{app.text(key)}</b> " " <RichText text=reason /></p>
                {faults.into_iter().map(|text| view! { <p><RichText text /></p> }).collect_view()}
            </div>
            {play}
        </div>
    }
}

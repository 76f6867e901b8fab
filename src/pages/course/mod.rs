//! The course: its map, its pages of cards, and a lesson beside the stage.

mod cards;
mod folding;
mod judging;
mod learner;
mod lesson;
mod lesson_page;
mod map;
mod opening;
mod prose;
mod saved_progress;

use leptos::prelude::*;

use crate::app::App;
use cards::CardList;
use learner::Learner;
use lesson_page::LessonPage;
use map::MapPage;
use opening::Shown;

#[component]
pub fn CoursePage() -> impl IntoView {
    let app = App::get();
    let learner = Learner::new(app);
    provide_context(learner);
    let shown = opening::follow_route(learner);
    judging::follow_stage(learner);
    folding::follow_attempt(learner);
    move || match shown.get() {
        Shown::Loading => view! { <div class="page" aria-busy="true"></div> }.into_any(),
        Shown::Missing(id) => view! {
            <div class="page">
                <p role="alert">{app.words().fill("course.missing", &[("id", &id)])}</p>
                <a href="#page=lessons">{app.text("course.map")}</a>
            </div>
        }
        .into_any(),
        Shown::Map(map) => view! { <MapPage map /> }.into_any(),
        Shown::Cards(lesson) => view! { <CardList lesson /> }.into_any(),
        Shown::Lesson => view! { <LessonPage /> }.into_any(),
    }
}

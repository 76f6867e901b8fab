//! The course: its map, its pages of cards, and a lesson beside the stage.

mod cards;
mod exercise;
mod folding;
mod judging;
mod learner;
mod lesson;
mod lesson_page;
mod map;
mod opening;
mod own;
mod presenting;
mod prose;
mod saved_attempts;
mod saved_progress;

use leptos::prelude::*;

use crate::app::App;
use crate::ui::RichText;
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
    exercise::follow_code(learner);
    saved_attempts::follow_attempt(learner);
    presenting::follow_clicker(learner);
    folding::follow_attempt(learner);
    move || match shown.get() {
        Shown::Loading => view! { <div class="page" aria-busy="true"></div> }.into_any(),
        Shown::Missing(text) => view! {
            <div class="page">
                <p class="unopened" role="alert"><RichText text /></p>
                <a href="#page=lessons">{app.text("course.map")}</a>
            </div>
        }
        .into_any(),
        Shown::Map(map) => view! { <MapPage map /> }.into_any(),
        Shown::Cards(lesson) => view! { <CardList lesson /> }.into_any(),
        Shown::Lesson => view! { <LessonPage /> }.into_any(),
    }
}

//! A page of cards, with a filter.

mod card;

use std::sync::Arc;

use halfwheel_view::course::filter::matches;
use halfwheel_view::course::{Lesson, LessonStep};
use leptos::html::Div;
use leptos::prelude::*;

use super::prose::Prose;
use crate::app::App;
use crate::ui::Icon;
use card::Card;

#[component]
pub fn CardList(lesson: Arc<Lesson>) -> impl IntoView {
    let app = App::get();
    let page = NodeRef::<Div>::new();
    let filter = app.route.read_untracked().get("filter").unwrap_or_default().to_string();
    let filter = RwSignal::new(filter);
    let set_filter = move |words: String| {
        app.note_parameter("filter", &words);
        filter.set(words);
    };
    let has_every_word = move |step: &LessonStep| matches(&step.plain_text, &filter.read());
    let card = |index: usize| {
        let own = lesson.clone();
        let is_hidden = Signal::derive(move || !has_every_word(&own.steps[index]));
        view! { <Card lesson=lesson.clone() index is_hidden filter page /> }
    };
    let cards = (0..lesson.steps.len()).map(card).collect_view();
    let title = lesson.title.clone();
    let introduction = lesson.introduction.clone();
    let nothing_found = move || {
        (!lesson.steps.iter().any(has_every_word)).then(|| app.words().get("course.no-cards"))
    };
    view! {
        <div class="page card-list" node_ref=page>
            <a class="button quiet up" href="#page=lessons">
                <Icon name="back" />
                {app.text("course.map")}
            </a>
            <h2>{title}</h2>
            <Prose html=introduction />
            <input
                type="search"
                placeholder=app.text("course.filter")
                aria-label=app.text("course.filter")
                prop:value=filter
                on:input:target=move |event| set_filter(event.target().value())
            />
            {cards}
            <p class="empty" role="status">{nothing_found}</p>
        </div>
    }
}

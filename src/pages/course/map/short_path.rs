//! The 20-minute path: its lessons, and the way on along it or the news of its end.

use std::sync::Arc;

use halfwheel_view::course::{CourseMap, MapEntry, Progress};
use leptos::prelude::*;

use super::tick::Tick;
use crate::pages::course::learner::Learner;
use crate::ui::RichText;

#[component]
pub fn ShortPath(map: Arc<CourseMap>) -> impl IntoView {
    let learner = Learner::get();
    let app = learner.app;
    let stop = |lesson: &MapEntry| {
        view! {
            <li>
                <a href=link(lesson)>
                    <Tick id=lesson.id.clone() />
                    <span>
                        <RichText text=lesson.title.clone() />
                    </span>
                </a>
            </li>
        }
    };
    let stops = map.lessons().filter(|lesson| lesson.is_on_short_path).map(stop).collect_view();
    let is_finished = move || next(&map, &learner.progress.read()).is_none();
    view! {
        <section class="path">
            <h3>{app.text("course.path")}</h3>
            <ol>{stops}</ol>
            <Show when=is_finished>
                <p class="path-end">
                    {app.text("course.path-end")} " "
                    <a href="#lesson=interview">{app.text("course.to-interview")}</a>
                </p>
            </Show>
        </section>
    }
}

pub fn next<'m>(map: &'m CourseMap, progress: &Progress) -> Option<&'m MapEntry> {
    map.lessons().find(|lesson| lesson.is_on_short_path && !progress.has_finished(&lesson.id))
}

pub fn link(lesson: &MapEntry) -> String {
    format!("#lesson={}&path=short", lesson.id)
}

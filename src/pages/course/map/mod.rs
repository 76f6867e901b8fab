//! The course map.

mod chapter;
mod short_path;
mod tick;
mod transfer;

use std::cell::Cell;
use std::sync::Arc;

use halfwheel_view::course::CourseMap;
use leptos::html::Div;
use leptos::prelude::*;

use super::learner::Learner;
use super::saved_progress;
use chapter::ChapterSection;
use short_path::ShortPath;
use transfer::Transfer;

thread_local! {
    /// Where the map was left, so that coming back from a lesson shows that lesson.
    static SCROLLED: Cell<i32> = const { Cell::new(0) };
}

#[component]
pub fn MapPage(map: Arc<CourseMap>) -> impl IntoView {
    let learner = Learner::get();
    let app = learner.app;
    let page = NodeRef::<Div>::new();
    Effect::new(move |_| page.get().map(|page| page.set_scroll_top(SCROLLED.get())));
    let path = view! { <ShortPath map=map.clone() /> };
    let transfer = view! { <Transfer map=map.clone() /> };
    let chapters = map.chapters.iter().cloned();
    let chapters = chapters.map(|chapter| view! { <ChapterSection chapter /> }).collect_view();
    let standing = move || {
        let words = app.words();
        let progress = learner.progress.read();
        let all = map.lessons().count();
        let done = map.lessons().filter(|lesson| progress.has_finished(&lesson.id)).count();
        let on_path =
            short_path::next(&map, &progress).filter(|_| saved_progress::is_on_short_path());
        let in_course = || map.lessons().find(|lesson| !progress.has_finished(&lesson.id));
        let resume = on_path.or_else(in_course).map(|next| {
            let verb = words.get(if done == 0 { "course.begin" } else { "course.resume" });
            let address = on_path.map_or_else(|| format!("#lesson={}", next.id), short_path::link);
            view! { <a class="button primary" href=address>{verb + &next.title.plain()}</a> }
        });
        let tally =
            words.fill("course.tally", &[("done", &done.to_string()), ("all", &all.to_string())]);
        view! { {resume} <span class="tally">{tally}</span> }
    };
    view! {
        <div class="page map" node_ref=page on:scroll:target=|event| SCROLLED.set(event.target().scroll_top())>
            <div class="welcome">
                <h2>{app.text("course.title")}</h2>
                <p>{app.text("course.lead")}</p>
                <div class="buttons">{standing}</div>
            </div>
            {path}
            {chapters}
            {transfer}
        </div>
    }
}

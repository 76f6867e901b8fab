//! The course map.

mod chapter;
mod tick;
mod transfer;

use std::sync::Arc;

use halfwheel_view::course::{CourseMap, MapEntry};
use leptos::prelude::*;

use super::learner::Learner;
use crate::ui::RichText;
use chapter::ChapterSection;
use tick::Tick;
use transfer::Transfer;

#[component]
pub fn MapPage(map: Arc<CourseMap>) -> impl IntoView {
    let learner = Learner::get();
    let app = learner.app;
    let stop = |lesson: &MapEntry| {
        view! {
            <li>
                <a href=format!("#lesson={}&path=short", lesson.id)>
                    <Tick id=lesson.id.clone() />
                    <span>
                        <RichText text=lesson.title.clone() />
                    </span>
                </a>
            </li>
        }
    };
    let path = map.lessons().filter(|lesson| lesson.is_on_short_path).map(stop).collect_view();
    let chapters = map.chapters.iter().cloned();
    let chapters = chapters.map(|chapter| view! { <ChapterSection chapter /> }).collect_view();
    let standing = move || {
        let words = app.words();
        let progress = learner.progress.read();
        let all = map.lessons().count();
        let done = map.lessons().filter(|lesson| progress.has_finished(&lesson.id)).count();
        let resume = map.lessons().find(|lesson| !progress.has_finished(&lesson.id)).map(|next| {
            let verb = words.get(if done == 0 { "course.begin" } else { "course.resume" });
            let address = format!("#lesson={}", next.id);
            view! { <a class="button primary" href=address>{verb + &next.title.plain()}</a> }
        });
        let tally =
            words.fill("course.tally", &[("done", &done.to_string()), ("all", &all.to_string())]);
        view! { {resume} <span class="tally">{tally}</span> }
    };
    view! {
        <div class="page map">
            <div class="welcome">
                <h2>{app.text("course.title")}</h2>
                <p>{app.text("course.lead")}</p>
                <div class="buttons">{standing}</div>
            </div>
            <section class="path">
                <h3>{app.text("course.path")}</h3>
                <ol>{path}</ol>
            </section>
            {chapters}
            <Transfer />
        </div>
    }
}

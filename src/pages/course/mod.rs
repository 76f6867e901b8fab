//! The course: its map, its pages of cards, and a lesson beside the stage.

mod acts;
mod cards;
mod opening;
mod saved_progress;

use halfwheel_picture::course::{AttemptStatus, Player, Script};
use leptos::prelude::*;

use crate::app::{App, Local};
use crate::browser::dom;
use crate::browser::morph::morph;
use crate::widgets::{DelayedJob, watch};

/// How long the trial of a design may keep the page from drawing.
const SLICE_MS: f64 = 30.0;
const EVENTS_PER_CLOCK_CHECK: u32 = 1_000;

enum CourseView {
    Loading,
    Missing(String),
    Page(Script),
    Lesson(Box<Player>),
}

#[derive(Clone, Copy)]
struct CourseState {
    app: App,
    shown: Local<CourseView>,
}

impl CourseState {
    /// Changes the lesson, if one is open, and keeps what that earns.
    fn change(self, change: &mut dyn FnMut(&mut Player)) {
        if let Some(CourseView::Lesson(player)) = self.shown.try_write().as_deref_mut() {
            change(player);
            saved_progress::update(&mut |progress| player.record(progress));
        }
    }
}

pub fn page(app: App) -> AnyView {
    let course = CourseState { app, shown: Local::new_local(CourseView::Loading) };
    opening::follow_route(course);
    paint(course);
    follow_stage(course);
    run_trial(course);
    watch(move || acts::listen(course));
    view! { <div class="course page"></div> }.into_any()
}

fn paint(course: CourseState) {
    let mut painted = String::new();
    let mut last_news = None;
    watch(move || {
        let words = course.app.words();
        let progress = saved_progress::progress();
        let (class, markup) = match &*course.shown.read() {
            CourseView::Loading => ("course page", String::new()),
            CourseView::Missing(id) => {
                let why = words.html("course.missing", &[("id", id)]);
                let map = words.html("course.map", &[]);
                (
                    "course page",
                    format!(r##"<p role="alert">{why}</p><a href="#page=lessons">{map}</a>"##),
                )
            }
            CourseView::Page(script) => ("course page", script.page(words, &progress)),
            CourseView::Lesson(player) => (
                "course guide",
                player.panel(words, course.app.session.read().run.scenario(), &progress),
            ),
        };
        let Some(root) = dom::find(".course").filter(|_| markup != painted) else { return };
        let had_focus = dom::find(".course :focus").is_some();
        root.set_class_name(class);
        morph(&root, &markup);
        painted = markup;
        cards::open_named(course);
        if let Some(script) = dom::find(".player .script") {
            let news: Vec<_> = dom::find_all(".player .news").collect();
            let said = news.iter().map(|news| news.inner_text()).collect::<String>();
            if let Some((first, last)) =
                news.first().zip(news.last()).filter(|_| last_news.as_ref() != Some(&said))
            {
                dom::reveal(&script, first, last);
            }
            last_news = Some(said);
            // The button that was pressed may be gone.
            if had_focus && dom::find(".course :focus").is_none() {
                let _ = script.focus();
            }
        }
    });
}

fn follow_stage(course: CourseState) {
    watch(move || {
        let session = course.app.session.read();
        let cursor = course.app.position.read().cursor;
        let mut has_changed = false;
        if let CourseView::Lesson(player) = &mut *course.shown.write_untracked() {
            has_changed = player.observe(&session, cursor.step);
        }
        if has_changed {
            course.change(&mut |_| ());
        }
    });
}

fn run_trial(course: CourseState) {
    let mut pending = None;
    watch(move || {
        pending.take();
        if matches!(&*course.shown.read(), CourseView::Lesson(player) if player.outcome == AttemptStatus::Searching)
        {
            pending = Some(DelayedJob::new(0, move || course.change(&mut search_a_slice)));
        }
    });
}

fn search_a_slice(player: &mut Player) {
    let ends = dom::performance().now() + SLICE_MS;
    while player.outcome == AttemptStatus::Searching && dom::performance().now() < ends {
        player.search(EVENTS_PER_CLOCK_CHECK);
    }
}

//! The course: its map, its pages of cards, and a lesson beside the stage.

mod acts;
mod cards;
mod keeping;
mod opening;

use halfwheel_picture::course::{Outcome, Player, Script};
use leptos::prelude::*;

use crate::app::{App, Local};
use crate::browser::dom;
use crate::browser::morph::morph;
use crate::widgets::{Later, watch};

/// How long the trial of a design may keep the page from drawing.
const SLICE_MS: f64 = 30.0;
const EVENTS_BETWEEN_LOOKS: u32 = 1_000;

enum Shown {
    Loading,
    Missing(String),
    Page(Script),
    Lesson(Box<Player>),
}

#[derive(Clone, Copy)]
struct Room {
    app: App,
    shown: Local<Shown>,
}

impl Room {
    /// Changes the lesson, if one is open, and keeps what that earns.
    fn change(self, change: &mut dyn FnMut(&mut Player)) {
        if let Some(Shown::Lesson(player)) = self.shown.try_write().as_deref_mut() {
            change(player);
            keeping::update(&mut |progress| player.record(progress));
        }
    }
}

pub fn page(app: App) -> AnyView {
    let room = Room { app, shown: Local::new_local(Shown::Loading) };
    opening::follow_route(room);
    paint(room);
    follow_stage(room);
    run_trial(room);
    watch(move || acts::listen(room));
    view! { <div class="course page"></div> }.into_any()
}

fn paint(room: Room) {
    let mut painted = String::new();
    let mut last_news = None;
    watch(move || {
        let words = room.app.words();
        let progress = keeping::progress();
        let (class, markup) = match &*room.shown.read() {
            Shown::Loading => ("course page", String::new()),
            Shown::Missing(id) => {
                let why = words.html("course.missing", &[("id", id)]);
                let map = words.html("course.map", &[]);
                (
                    "course page",
                    format!(r##"<p role="alert">{why}</p><a href="#page=lessons">{map}</a>"##),
                )
            }
            Shown::Page(script) => ("course page", script.page(words, &progress)),
            Shown::Lesson(player) => (
                "course guide",
                player.panel(words, room.app.session.read().run.scenario(), &progress),
            ),
        };
        let Some(root) = dom::find(".course").filter(|_| markup != painted) else { return };
        let had_focus = dom::find(".course :focus").is_some();
        root.set_class_name(class);
        morph(&root, &markup);
        painted = markup;
        cards::open_named(room);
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

fn follow_stage(room: Room) {
    watch(move || {
        let session = room.app.session.read();
        let cursor = room.app.position.read().cursor;
        let mut has_changed = false;
        if let Shown::Lesson(player) = &mut *room.shown.write_untracked() {
            has_changed = player.observe(&session, cursor.step);
        }
        if has_changed {
            room.change(&mut |_| ());
        }
    });
}

fn run_trial(room: Room) {
    let mut pending = None;
    watch(move || {
        pending.take();
        if matches!(&*room.shown.read(), Shown::Lesson(player) if player.outcome == Outcome::Searching)
        {
            pending = Some(Later::new(0, move || room.change(&mut search_a_slice)));
        }
    });
}

fn search_a_slice(player: &mut Player) {
    let ends = dom::performance().now() + SLICE_MS;
    while player.outcome == Outcome::Searching && dom::performance().now() < ends {
        player.search(EVENTS_BETWEEN_LOOKS);
    }
}

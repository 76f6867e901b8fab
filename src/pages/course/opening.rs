//! Loads what the address names, and sets the stage for its step.

use halfwheel_picture::course::{Player, Script};
use halfwheel_picture::screen::breaking::OUTAGES;
use halfwheel_picture::session::Origin;
use halfwheel_shop::goal::Judgement;
use halfwheel_shop::link::Fragment;
use halfwheel_shop::search;
use halfwheel_shop::settings::figure::Panel;
use leptos::prelude::*;

use super::{CourseState, CourseView, saved_progress};
use crate::app::App;
use crate::browser::{boot, dom};
use crate::widgets::watch;

pub fn follow_route(course: CourseState) {
    let mut last_route = None;
    watch(move || {
        let app = course.app;
        let route = course.app.route.get();
        let lang = course.app.words().lang;
        let is_same_place = last_route.replace(route.clone()).as_ref() == Some(&route);
        wasm_bindgen_futures::spawn_local(async move {
            let id = route.get("lesson").unwrap_or(Script::MAP);
            let text = boot::asset(&Script::path(id, lang)).await;
            let is_wanted =
                *app.route.read_untracked() == route && untrack(|| app.words()).lang == lang;
            let Some(mut shown) = course.shown.try_write().filter(|_| is_wanted) else { return };
            match (text.as_deref().map(Script::read), &mut *shown) {
                (None, shown) => *shown = CourseView::Missing(id.into()),
                (Some(script), CourseView::Lesson(player)) if is_same_place => {
                    player.script = script
                }
                (Some(script), shown) => *shown = untrack(|| open(app, script, &route, shown)),
            }
        });
    });
}

fn open(app: App, script: Script, route: &Fragment, before: &CourseView) -> CourseView {
    dom::find(".course").inspect(|root| root.set_scroll_top(0));
    let part = route.get("part");
    let has_run = script
        .steps
        .iter()
        .any(|lesson_step| Some(&*lesson_step.id) == part && !lesson_step.scenario.is_empty());
    if !script.page.is_empty() && !has_run {
        return CourseView::Page(script);
    }
    let step = Player::first_step(&script, part, &saved_progress::progress());
    let session = app.session.read();
    // A page that was reloaded has the learner's attempt in its address.
    let reloaded = (matches!(before, CourseView::Loading) && session.origin == Origin::Own)
        .then(|| session.run.scenario());
    let inherited = match before {
        CourseView::Lesson(last) if last.script.id == script.id && last.step + 1 == step => {
            last.winner()
        }
        _ => None,
    };
    let mut player = Player::new(script.clone(), step, inherited.or(reloaded));
    let goes_on = reloaded.is_some()
        && player.has_goal()
        && player.judge(&session) != Judgement::ChangedTooMuch;
    if reloaded.is_some() && !goes_on {
        player = Player::new(script, step, None);
    }
    drop(session);

    player.is_on_short_path = route.get("path").is_some();
    set_controls(app, &player);
    if goes_on {
        app.session.notify();
    } else {
        let (session, step) = player.session(&player.given);
        app.open(session, step);
        app.play(player.is_done && !(boot::is_embedded() && matches!(before, CourseView::Loading)));
    }
    saved_progress::update(&mut |progress| player.record(progress));
    CourseView::Lesson(Box::new(player))
}

/// Brings the step's panel to the front, and makes a new fault as long as the step allows.
fn set_controls(app: App, player: &Player) {
    let mut ui = app.ui.write();
    ui.tab = Panel::ALL
        .iter()
        .copied()
        .find(|panel| panel.name() == player.lesson_step().panel)
        .unwrap_or(Panel::Diagram);
    let longest = search::bounds(&player.given, 0).durations.last().copied();
    ui.outage =
        OUTAGES.iter().flatten().copied().rfind(|length| Some(*length) <= longest).or(longest);
    app.notice.set(None);
}

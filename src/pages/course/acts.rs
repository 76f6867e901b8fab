//! What the course's own buttons and fields do.

use halfwheel_picture::course::Player;
use halfwheel_sim::scenario::Scenario;
use leptos::prelude::*;
use web_sys::Event;

use super::{CourseState, cards, saved_progress};
use crate::app::App;
use crate::browser::dom;

pub fn listen(course: CourseState) {
    let Some(root) = dom::find(".course") else { return };
    let on = |name, handle: fn(CourseState, &Event) -> Option<()>| {
        dom::listen(&root, name, Box::new(move |event| _ = handle(course, &event)));
    };
    on("click", |course, event| {
        match &*dom::around(event, "[data-act]")?.get_attribute("data-act")? {
            "export-progress" => saved_progress::export(),
            act => course.change(&mut |player| _ = untrack(|| perform(course.app, player, act))),
        }
        Some(())
    });
    on("input", |_, event| {
        dom::around(event, "[type=search]").map(|field| cards::filter(&dom::value_of(&field)))
    });
    on("change", |course, event| {
        saved_progress::import(course, &dom::around(event, "[type=file]")?)
    });
}

fn perform(app: App, player: &mut Player, act: &str) -> Option<()> {
    let mut parts = act.split(':');
    let name = parts.next()?;
    let mut number = || parts.next()?.parse::<usize>().ok();
    match name {
        "answer" => {
            let was_guessing = player.is_guessing();
            player.choose(number()?);
            was_guessing.then(|| app.play(true));
        }
        "lever" => {
            let lever = player.goal.levers.get(number()?)?;
            let word = lever.word(number()?);
            app.edit(|session, _| session.set(lever.spec, lever.entry(&session.document), &word));
        }
        "hint" => {
            player.hint();
            player.is_folded = false;
        }
        "solution" => {
            let solution = player.give_up();
            replay(app, player, &solution);
        }
        "face" => {
            let failure = player.face_failure()?;
            replay(app, player, &failure);
        }
        "again" => {
            let (session, step) = player.session(&player.given);
            app.open(session, step);
        }
        "reveal" => player.is_done = true,
        "fold-text" => player.is_folded = !player.is_folded,
        _ => {}
    }
    Some(())
}

fn replay(app: App, player: &Player, scenario: &Scenario) {
    app.open(player.session(scenario).0, 0);
    app.play(true);
}

//! The site's pages. One whose root has the class `guide` stands beside the stage, and any other
//! replaces it.

mod compare;
mod course;
mod timers;

use halfwheel_picture::screen::chrome;
use halfwheel_shop::link::Fragment;
use leptos::prelude::*;

use crate::app::App;
use crate::browser::dom;
use crate::browser::morph::morph;
use crate::notices;
use crate::widgets::{fill, painted, watch};

/// Which of [`chrome::PAGES`] a route belongs to.
pub fn name_of(route: &Fragment) -> &str {
    route.get("page").unwrap_or(if route.get("lesson").is_some() {
        "lessons"
    } else {
        "playground"
    })
}

fn page(app: App, name: &str) -> AnyView {
    let name = name.to_owned();
    match name.as_str() {
        "lessons" => course::page(app),
        "playground" => ().into_any(),
        "timers" => timers::page(app),
        "compare" => compare::page(app),
        _ => painted("page", move || {
            format!("<p>{}</p>", app.words().html("page.unknown-page", &[("id", &name)]))
        }),
    }
}

pub fn mount(app: App) {
    watch(move || {
        morph(
            &dom::fixed("body > header"),
            &chrome::header(app.words(), name_of(&app.route.read())),
        );
        document().set_title(&app.words().get("nav.title"));
    });
    notices::expire(app);
    fill(
        dom::fixed("[data-slot=page]"),
        move || name_of(&app.route.read()).into(),
        move |name| page(app, name),
    );
    fill(dom::fixed("[data-slot=notices]"), String::new, move |_| {
        vec![notices::refusal(app), notices::notice(app, false)].into_any()
    });
}

//! The addresses that Share hands out.

use halfwheel_figure::export::is_on_the_web;
use halfwheel_view::address::Fragment;
use leptos::prelude::*;

use crate::app::App;
use crate::browser::address;
use crate::route::{self, Page};

const LOOPBACK: [&str; 3] = ["://127.", "://localhost", "://[::1]"];

/// The page's address, without its query and fragment.
pub fn site() -> String {
    address::with(&Fragment::default(), &Fragment::default())
}

/// Whether someone at another computer could open this site.
pub fn is_public() -> bool {
    let site = site();
    is_on_the_web(&site) && !LOOPBACK.iter().any(|host| site.contains(host))
}

/// The reader's text, if it has a mistake and so is not the one on the stage.
pub fn refused_text(app: App) -> Option<String> {
    Some(app.refused.read().as_ref()?.document.as_ref()?.text.clone())
}

/// Opens what is on screen, paused.
pub fn at_step(app: App) -> Fragment {
    match refused_text(app) {
        Some(text) if app.page.get() == Page::Code => {
            Fragment::default().with("t", &text).with("page", Page::Code.name())
        }
        Some(text) => Fragment::default().with("t", &text),
        None => route::with_index(app.address(), "step", Some(app.step())),
    }
}

/// Opens the same figure at its first step, with nothing beside it.
pub fn from_start(app: App) -> Fragment {
    at_step(app).without("step").without("pane")
}

//! Messages to the reader: passing ones, and why a scenario could not be opened.

use halfwheel_picture::controls::button;
use halfwheel_picture::screen::menus;
use leptos::prelude::*;

use crate::app::App;
use crate::widgets::{DelayedJob, painted, watch};

const LINGERS_MS: u32 = 9_000;

/// An open sheet covers the page, so it has a place of its own for the notice.
pub fn notice(app: App, is_in_sheet: bool) -> AnyView {
    let markup = painted("", move || {
        let Some(notice) = app.notice.get().filter(|_| app.sheet.read().is_some() == is_in_sheet)
        else {
            return String::new();
        };
        let dismiss = button("dismiss", "quiet bare", "close", &app.words().get("page.dismiss"));
        format!(r#"<div class="notice"><p>{notice}</p>{dismiss}</div>"#)
    });
    view! { <div class="notices" role="status">{markup}</div> }.into_any()
}

pub fn expire(app: App) {
    let mut pending = None;
    watch(move || {
        pending.take();
        if app.notice.read().is_some() {
            pending = Some(DelayedJob::new(LINGERS_MS, move || app.notice.set(None)));
        }
    });
}

pub fn refusal(app: App) -> AnyView {
    painted("refusals", move || {
        let session = app.session.read();
        let words = app.words();
        let Some(problem) = &session.problem else { return String::new() };
        let mend = if session.text.is_empty() {
            String::new()
        } else {
            button("edit", "small", "edit", &words.get("page.fix"))
        };
        let title = words.html("page.not-opened", &[]);
        let cause = menus::problem(words, problem);
        format!(r#"<div class="refusal" role="alert"><b>{title}</b>{cause}{mend}</div>"#)
    })
}

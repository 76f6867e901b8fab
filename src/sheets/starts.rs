//! The menu of starting points: a dozen to try first, and the rest folded by group.

use halfwheel_view::address::Fragment;
use halfwheel_view::document::Origin;
use halfwheel_view::sheet::{Start, StartGroup, Starts};
use leptos::prelude::*;

use crate::answer::use_answer;
use crate::app::App;
use crate::ui::RichText;

#[component]
pub fn StartsSheet() -> impl IntoView {
    let app = App::get();
    let menu = use_answer(|| Some(Starts));
    let origin = untrack(|| app.document()).map(|document| document.origin);
    move || {
        let is_current =
            |start: &Start| matches!(&origin, Some(Origin::Start(id)) if *id == start.id);
        let link = |start: Start| {
            let current = is_current(&start).then_some("true");
            view! {
                <a
                    class="start"
                    href=Fragment::default().with("start", &start.id).to_string()
                    aria-current=current
                >
                    <b>{start.title}</b>
                    " "
                    <small>{start.subject}</small>
                    " "
                    <span><RichText text=start.blurb /></span>
                </a>
            }
        };
        let mut groups = menu.get()?.into_iter();
        let first = groups.next()?;
        let is_among_first = first.starts.iter().any(is_current);
        let folded = |StartGroup { heading, starts }| {
            let is_open = !is_among_first && starts.iter().any(is_current);
            view! {
                <details class="fold" open=is_open>
                    <summary>{heading} " " <small>{starts.len().to_string()}</small></summary>
                    <div class="start-list">{starts.into_iter().map(link).collect_view()}</div>
                </details>
            }
        };
        Some(view! {
            <h3>{first.heading}</h3>
            <div class="start-list">{first.starts.into_iter().map(link).collect_view()}</div>
            <h3>{app.text("group.all")}</h3>
            {groups.map(folded).collect_view()}
        })
    }
}

//! Every promise with its meaning. A broken one leads to its causes.

use halfwheel_view::sheet::{PromiseDetail, Promises};
use leptos::prelude::*;

use crate::answer::use_answer;
use crate::app::App;
use crate::command::Command;
use crate::sheet::Sheet;
use crate::ui::{Button, Chip, RichText};

#[component]
pub fn PromisesSheet(side: usize) -> impl IntoView {
    let app = App::get();
    let promises = use_answer(move || {
        Some(Promises { document: app.document()?, step: app.step(), side: side as u32 })
    });
    let breach = move |(text, event)| {
        let command = Command::OpenSheet(Sheet::Causes { side, event });
        view! {
            <p class="breach">
                <span><RichText text /></span>
                <Button class="small primary" label=app.text("verdict.why") command />
            </p>
        }
    };
    let item = move |PromiseDetail { id, name, meaning, standing, entities, breaches }| {
        let state = app.words().get(&format!("standing.{}", standing.name()));
        let chips = entities.into_iter().map(|entity| view! { <Chip entity /> " " });
        view! {
            <li class=standing.name()>
                <b>{name}</b>
                <span class="pill">{standing.sign()} " " {state}</span>
                <p><RichText text=meaning /> " " <code>{id}</code></p>
                {breaches.into_iter().map(breach).collect_view()}
                <div>{chips.collect_view()}</div>
            </li>
        }
    };
    let items = move || promises.get().into_iter().flatten().map(item).collect_view();
    view! { <ul class="promises">{items}</ul> }
}

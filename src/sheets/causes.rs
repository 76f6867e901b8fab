//! The events that led to a broken promise, each of which goes to its step.

use halfwheel_text::exact_clock;
use halfwheel_view::EventId;
use halfwheel_view::sheet::{Cause, Causes};
use leptos::prelude::*;

use crate::answer::use_answer;
use crate::app::App;
use crate::command::Command;
use crate::ui::RichText;

#[component]
pub fn CausesSheet(side: usize, event: EventId) -> impl IntoView {
    let app = App::get();
    let causes =
        use_answer(move || Some(Causes { document: app.document()?, side: side as u32, event }));
    let item = move |Cause { event, step, at, entity, sentence, is_harm }| {
        // Only the first side decides which order is followed.
        let command =
            if side == 0 { Command::ShowEvent(event, entity) } else { Command::Seek(step) };
        let show = move |_| app.run(command.clone());
        view! {
            <li class:harm=is_harm>
                <button type="button" on:click=show>
                    <i>{exact_clock(at as i64)}</i>
                    " "
                    <span><RichText text=sentence /></span>
                </button>
            </li>
        }
    };
    let items = move || causes.get().into_iter().flatten().map(item).collect_view();
    view! { <ol class="causes">{items}</ol> }
}

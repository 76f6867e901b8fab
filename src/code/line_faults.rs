//! The faults that the chosen line can take.

use halfwheel_view::edit::Edit;
use halfwheel_view::source;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::view_state::{Tab, ViewState};
use crate::answer::use_answer;
use crate::app::App;
use crate::browser::dom;
use crate::ui::{FaultLength, Icon, OfferButton};

#[component]
pub fn LineFaults(state: ViewState) -> impl IntoView {
    let app = App::get();
    let is_in_step = move || state.tab.get() != Tab::Own || state.is_current();
    let line = Memo::new(move |_| {
        let program = state.program.read();
        let has_offers =
            |line: &u32| program.breakable.contains(line) || program.faulted.contains(line);
        state.line.get().filter(|line| has_offers(line) && is_in_step() && app.may_break())
    });
    let offers = use_answer(move || {
        let step = untrack(|| app.step());
        Some(source::LineFaults { line: line.get()?, document: app.document()?, step })
    });
    // The offers point into one run, which a press on any of them replaces.
    Effect::new(move || {
        app.player.story.track();
        state.line.set(None);
    });
    // Playing on would take the offers away before they could be pressed.
    Effect::new(move || {
        if line.get().is_some() {
            app.player.pause();
        }
    });
    let buttons = move || {
        let offers = offers.get().unwrap_or_default();
        let has_length = offers.iter().any(|offer| matches!(offer.edit, Edit::Inject { .. }));
        let line = line.get()?;
        let number = state.file().and_then(|file| file.own_number(line)).unwrap_or(line);
        let heading = app.words().fill("source.line", &[("line", &number.to_string())]);
        Some(view! {
            <div class="offers" on:click:capture=ignore_second_tap>
                <b>{heading}</b>
                {offers.into_iter().map(|offer| view! { <OfferButton offer /> }).collect_view()}
                {has_length.then(|| view! { <FaultLength /> })}
            </div>
        })
    };
    view! {
        <Show when=move || app.may_break()>
            <div class="line-faults" class:open=move || line.get().is_some()>
                <p><Icon name="break" />{app.text("source.tap")}</p>
                {buttons}
            </div>
        </Show>
    }
}

/// The offers may open under a finger that is selecting a word by a double tap.
fn ignore_second_tap(click: MouseEvent) {
    if dom::is_second_tap(&click) {
        click.stop_propagation();
    }
}

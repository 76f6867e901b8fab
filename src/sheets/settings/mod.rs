//! The Settings sheet: the few settings that matter first, and the rare ones folded away.

mod fields;
mod sections;

use halfwheel_view::edit::Edit;
use halfwheel_view::form::{Form, Settings};
use leptos::prelude::*;

pub use self::fields::Fields;
use self::sections::Sections;
use crate::answer::use_answer;
use crate::app::App;
use crate::command::Command;
use crate::ui::Button;

#[component]
pub fn SettingsSheet() -> impl IntoView {
    let app = App::get();
    let first_text = untrack(|| app.document()).unwrap_or_default().text;
    let form = use_answer(move || {
        Some(Settings { document: app.document()?, first_text: first_text.clone() })
    });
    let part = move |of: fn(&Form) -> &Vec<_>| {
        Signal::derive(move || form.read().as_ref().map(of).cloned().unwrap_or_default())
    };
    let main = Signal::derive(move || form.get().map(|form| form.main).unwrap_or_default());
    let unlisted = move || form.read().as_ref().map(|form| form.unlisted.clone());
    let shows_everything = move || app.document().is_some_and(|open| open.focus.everything);
    let show_everything =
        move |event| app.run(Command::ShowEverything(event_target_checked(&event)));
    let add_consumer = move || app.attempt(app.edit_and_play(Edit::AddConsumer));
    view! {
        <Show when=move || form.read().is_some()>
            <Fields fields=main />
            <div class="field">
                <label>
                    <span>{app.text("form.everything")}</span>
                    <input type="checkbox" prop:checked=shows_everything on:change=show_everything />
                </label>
                <small>{app.text("form.everything-help")}</small>
            </div>
            <Sections sections=part(|form| &form.entries) />
            <p class="empty">{unlisted}</p>
            <Show when=move || form.read().as_ref().is_some_and(|form| form.can_add_consumer)>
                <Button class="small" icon="place" label=app.text("form.add-consumer") on_press=add_consumer />
            </Show>
            <details class="fold">
                <summary>{app.text("form.advanced")}</summary>
                <Sections sections=part(|form| &form.advanced) />
            </details>
        </Show>
    }
}

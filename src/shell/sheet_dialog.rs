//! The one dialog.

use halfwheel_text::exact_clock;
use leptos::html::Dialog;
use leptos::prelude::*;

use super::bug_report::BugReport;
use super::notice::Notice;
use super::progress::Progress;
use crate::app::App;
use crate::browser::dom;
use crate::command::Command;
use crate::sheet::Sheet;
use crate::sheets::SheetBody;
use crate::ui::Button;

#[component]
pub fn SheetDialog() -> impl IntoView {
    let app = App::get();
    let dialog = NodeRef::<Dialog>::new();
    let sheet = Memo::new(move |_| app.sheet.get());
    Effect::new(move || {
        let Some(dialog) = dialog.get() else { return };
        if sheet.read().is_none() {
            return dialog.close();
        }
        if !dialog.open() {
            let _ = dialog.show_modal();
        }
        let _ = dialog.focus();
    });
    let title = move || {
        let key = sheet.read().as_ref().map_or("", Sheet::title);
        app.story_words().fill(key, &[("time", &exact_clock(app.player.clock.get() as i64))])
    };
    // The dialog's own box is all covered by its content, so only a click on the backdrop has it as
    // its target.
    let click = move |event: leptos::ev::MouseEvent| {
        let is_on_backdrop = event.target() == dialog.get_untracked().map(Into::into);
        if is_on_backdrop && !dom::is_second_tap(&event) {
            app.run(Command::CloseSheet);
        }
    };
    // The event comes late, when another sheet may have opened the dialog again.
    let close = move |_: leptos::ev::Event| {
        if dialog.get_untracked().is_some_and(|dialog| !dialog.open()) {
            app.run(Command::CloseSheet);
        }
    };
    // The body takes the focus, so that a keyboard can scroll a sheet that has nothing to press.
    let content = move |sheet| {
        view! {
            <div>
                <div class="sheet-head">
                    <h2 id="sheet-title">{title}</h2>
                    <Button
                        class="quiet bare"
                        icon="close"
                        label=app.text("page.close")
                        command=Command::CloseSheet
                    />
                </div>
                <div class="notices" role="status"><BugReport /><Notice /><Progress /></div>
                <div class="sheet-body" tabindex="0"><SheetBody sheet /></div>
            </div>
        }
    };
    view! {
        <dialog
            class=move || format!("sheet {}", sheet.read().as_ref().map_or("", Sheet::size))
            aria-labelledby="sheet-title"
            tabindex="-1"
            node_ref=dialog
            on:click=click
            on:close=close
        >
            <For each=move || sheet.get() key=Sheet::clone children=content />
        </dialog>
    }
}

//! Says that a press waits for the worker, and offers to stop long work.

use gloo_timers::callback::Timeout;
use halfwheel_text::count;
use leptos::prelude::*;

use crate::app::App;
use crate::command::Command;
use crate::engine::Activity;
use crate::ui::Button;

/// Shorter work is over before a message could be read.
const PATIENCE_MS: u32 = 300;

#[component]
pub fn Progress() -> impl IntoView {
    let app = App::get();
    let activity = Memo::new(move |_| app.engine().activity());
    let is_awaited = Memo::new(move |_| match activity.get() {
        Activity::Idle => false,
        // The worker also loads unasked, behind the opening story.
        Activity::Loading => app.pending_changes.get() > 0 || app.sheet.read().is_some(),
        Activity::Working(_) => true,
    });
    let is_shown = RwSignal::new(false);
    Effect::new(move |_earlier: Option<Option<Timeout>>| {
        is_shown.set(false);
        is_awaited.get().then(|| Timeout::new(PATIENCE_MS, move || _ = is_shown.try_set(true)))
    });
    let is_working = move || matches!(activity.get(), Activity::Working(_));
    let status =
        move || app.words().get(if is_working() { "work.running" } else { "work.loading" });
    let events = move || match activity.get() {
        Activity::Working(events @ 1..) => {
            app.words().fill("work.events", &[("count", &count(events))])
        }
        _ => String::new(),
    };
    view! {
        <Show when=move || is_shown.get()>
            <div class="notice working">
                <span class="spinner"></span>
                <p>{status} " " <span aria-hidden="true">{events}</span></p>
                <Show when=is_working>
                    <Button class="small" label=app.text("work.stop") command=Command::Stop />
                </Show>
            </div>
        </Show>
    }
}

//! The buttons that play and step.

use leptos::prelude::*;

use super::keys;
use crate::app::App;
use crate::command::Command;
use crate::ui::Button;

#[component]
pub fn Transport() -> impl IntoView {
    let app = App::get();
    keys::listen(app);
    let is_playing = app.player.is_playing;
    let play =
        move || app.words().get(if is_playing.get() { "control.pause" } else { "control.play" });
    let speed = move || match app.player.speed.get() {
        0..100 => "½×".into(),
        speed => format!("{}×", speed / 100),
    };
    view! {
        <div class="transport">
            <Button
                class="quiet bare first"
                icon="first"
                label=app.text("control.first")
                command=Command::Seek(0)
            />
            <Button
                class="quiet bare"
                icon="back"
                label=app.text("control.back")
                command=Command::Back
            />
            <button
                type="button"
                class="button primary play"
                title=play
                on:click=move |_| app.run(Command::TogglePlay)
            >
                <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
                    <use href=move || if is_playing.get() { "#icon-pause" } else { "#icon-play" } />
                </svg>
                <span class="unseen">{play}</span>
            </button>
            <Button
                class="quiet bare"
                icon="next"
                label=app.text("control.next")
                command=Command::Next
            />
            <button
                type="button"
                class="button quiet speed"
                on:click=move |_| app.run(Command::CycleSpeed)
            >
                <span class="unseen">{app.text("control.speed")} " "</span>
                {speed}
            </button>
        </div>
    }
}

/// Says where the story is, in place of a scrubber.
#[component]
pub fn StepCount() -> impl IntoView {
    let app = App::get();
    view! { <span class="step-count">{move || format!("{} / {}", app.step() + 1, app.player.last_step() + 1)}</span> }
}

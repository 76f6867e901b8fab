//! The slider through the story, with marks at its faults and broken promises.

use halfwheel_figure::geometry::Number;
use halfwheel_view::Step;
use leptos::ev::Event;
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use crate::app::App;
use crate::command::Command;

#[component]
pub fn Scrubber() -> impl IntoView {
    let app = App::get();
    let player = app.player;
    // While a pointer drags the slider, it can stand between two steps.
    let dragged = RwSignal::new(None::<f32>);
    let position = move || dragged.get().unwrap_or_else(|| app.step() as f32);
    let percent = move |position: f32| {
        format!("{}%", Number(position * 100.0 / player.last_step().max(1) as f32))
    };
    let slide = move |event: Event| {
        let position = event_target::<HtmlInputElement>(&event).value_as_number() as f32 - 1.0;
        if dragged.get().is_some() {
            dragged.set(Some(position));
            player.scrub(position);
        } else {
            app.run(Command::Seek(position as Step));
        }
    };
    let take_hold = move |_| {
        app.run(Command::Seek(app.step()));
        dragged.set(Some(position()));
    };
    let let_go = move |_| {
        if let Some(position) = dragged.write().take() {
            player.settle(position);
        }
    };
    let marks = move || {
        let outline = app.outline()?;
        let mark =
            |class, step: Step| view! { <i class=class style:left=percent(step as f32)></i> };
        let harms = outline.marks.iter().map(|step| mark("harm", *step));
        Some(harms.chain(outline.parting.map(|step| mark("parting", step))).collect_view())
    };
    view! {
        <div class="scrubber">
            <div class="track" aria-hidden="true">
                <div class="played" style:width=move || percent(position())></div>
                {marks}
            </div>
            <input
                type="range"
                min="1"
                max=move || player.last_step() + 1
                step=move || if dragged.read().is_some() { "any" } else { "1" }
                aria-label=app.text("control.scrub")
                prop:value=move || {
                    // The value must be set again after the browser has clamped it to an old `max`.
                    player.story.track();
                    position() + 1.0
                }
                on:input=slide
                on:pointerdown=take_hold
                on:pointerup=let_go
                on:pointercancel=let_go
            />
        </div>
    }
}

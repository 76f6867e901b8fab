//! The workbench: two structures under one clock, with the tasks that both get.

use halfwheel_view::bench::BenchChange;
use halfwheel_view::timer::WheelForm;
use leptos::prelude::*;

use super::bench_side::BenchSide;
use super::bench_state::BenchState;
use super::task_form::TaskForm;
use super::task_table::TaskTable;
use crate::app::App;
use crate::command::Command;
use crate::stage::{Clock, Scrubber, Transport};
use crate::ui::Button;

#[component]
pub fn Workbench() -> impl IntoView {
    let app = App::get();
    let bench = BenchState::new(app);
    let sides = Memo::new(move |_| bench.shown.read().sides.len());
    let pair_label =
        move || app.words().get(if sides.get() == 1 { "bench.two" } else { "bench.one" });
    let form_label = move || {
        let is_dial = app.wheel_form.get() == WheelForm::Dial;
        app.words().get(if is_dial { "bench.row" } else { "bench.dial" })
    };
    view! {
        <Show when=move || sides.get() != 0>
            <div class="bench-display buttons">
                <Button
                    class="small"
                    label=Signal::derive(form_label)
                    command=Command::ToggleWheelForm
                />
                <Button
                    class="small"
                    label=Signal::derive(pair_label)
                    on:click=move |_| bench.press(BenchChange::TogglePair)
                />
            </div>
            <div class="bench" class:paired=move || sides.get() == 2>
                <For each=move || 0..sides.get() key=|side| *side let:side>
                    <BenchSide bench side />
                </For>
                <section class="bench-bar" aria-label=app.text("control.all")>
                    <div class="bench-playback">
                        <Transport />
                        <Clock />
                        <Scrubber />
                    </div>
                    <TaskForm bench />
                </section>
                <div class="bench-tasks"><TaskTable bench /></div>
            </div>
        </Show>
    }
}

//! The workbench: two structures under one clock, with the tasks that both get.

use halfwheel_view::bench::BenchChange;
use halfwheel_view::timer::WheelForm;
use leptos::prelude::*;

use super::bench_state::BenchState;
use super::set_up::SetUp;
use super::task_form::TaskForm;
use super::task_table::TaskTable;
use crate::app::App;
use crate::command::Command;
use crate::stage::{Figures, Narration, Scrubber, Transport};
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
            <div class="bench">
                <div class="bench-stage">
                    <Narration />
                    <Figures />
                    <div class="bench-bar">
                        <Transport />
                        <Scrubber />
                    </div>
                </div>
                <section class="bench-tasks">
                    <TaskForm bench />
                    <TaskTable bench />
                </section>
                <div class="bench-display">
                    <Button
                        class="small"
                        label=Signal::derive(pair_label)
                        on:click=move |_| bench.press(BenchChange::TogglePair)
                    />
                    <Button
                        class="small"
                        label=Signal::derive(form_label)
                        command=Command::ToggleWheelForm
                    />
                </div>
                <div class="bench-sides">
                    <For each=move || 0..sides.get() key=|side| *side let:side>
                        <SetUp bench side />
                    </For>
                </div>
            </div>
        </Show>
    }
}

//! Adds tasks to the workbench, or clears it.

use halfwheel_view::bench::{BenchChange, CROWD};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::bench_state::BenchState;
use crate::app::App;
use crate::ui::Button;

#[component]
pub fn TaskForm(bench: BenchState) -> impl IntoView {
    let app = App::get();
    let delay = RwSignal::new("25s".to_owned());
    let add = move |submit: SubmitEvent| {
        submit.prevent_default();
        bench.press(BenchChange::Add { typed_delay: delay.get_untracked() });
    };
    view! {
        <form on:submit=add>
            <label>
                {app.text("setting.task.delay.label")}
                <input
                    type="text"
                    autocomplete="off"
                    autocapitalize="off"
                    spellcheck="false"
                    prop:value=delay
                    on:input:target=move |input| delay.set(input.target().value())
                />
            </label>
            <button class="button primary">{app.text("form.add")}</button>
            <Button label=format!("+{CROWD}") on:click=move |_| bench.press(BenchChange::AddCrowd) />
            <Button
                class="quiet"
                label=app.text("bench.clear")
                on:click=move |_| bench.press(BenchChange::Clear)
            />
        </form>
    }
}

//! The workbench's tasks, and what has become of them on each side.

use halfwheel_view::bench::SLOW;
use leptos::prelude::*;

use super::bench_state::BenchState;
use super::task_row::TaskLine;
use crate::app::App;

#[component]
pub fn TaskTable(bench: BenchState) -> impl IntoView {
    let app = App::get();
    let headings = move || {
        let shown = bench.shown.read();
        let keys = shown.sides.iter().map(|side| format!("bench.{}", side.structure.name()));
        keys.map(|key| view! { <th scope="col">{app.words().get(&key)}</th> }).collect_view()
    };
    let hint = move || {
        let words = app.words();
        words.fill("bench.hint", &[("for", &words.duration(SLOW as i64))])
    };
    view! {
        <table>
            <thead>
                <tr>
                    <th scope="col">{app.text("bench.due")}</th>
                    {headings}
                    <td></td>
                </tr>
            </thead>
            <tbody>
                <For
                    each=move || bench.shown.read().tasks.clone()
                    key=|task| (task.index, task.entity.clone())
                    let:task
                >
                    <TaskLine bench first=task />
                </For>
            </tbody>
        </table>
        <p class="bench-hint">{hint}</p>
    }
}

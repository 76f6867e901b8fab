//! One task of the workbench.

use halfwheel_view::bench::{BenchChange, Punctuality, TaskRow};
use leptos::prelude::*;

use super::bench_state::BenchState;
use crate::app::App;
use crate::ui::{Button, Chip};

/// The row follows the task from `first` on. Its buttons stay when the task has gone, so that the
/// keyboard's focus does.
#[component]
pub fn TaskLine(bench: BenchState, first: TaskRow) -> impl IntoView {
    let app = App::get();
    let index = first.index;
    let entity = first.entity.clone();
    let task = Memo::new(move |_| {
        let shown = bench.shown.read();
        shown.tasks.iter().find(|task| task.index == index).unwrap_or(&first).clone()
    });
    let fate = |(punctuality, fate)| {
        let class = match punctuality {
            Punctuality::Unknown => "fate",
            Punctuality::OnTime => "fate on-time",
            Punctuality::EarlyOrLate => "fate off-time",
        };
        view! { <td class=class>{fate}</td> }
    };
    let name = move |key| move || format!("{} {}", app.words().get(key), task.read().entity.label);
    let slow = move |_| {
        if task.read_untracked().can_slow {
            bench.press(BenchChange::ToggleSlow(index));
        }
    };
    let cancel = move |_| {
        if task.read_untracked().can_cancel {
            bench.press(BenchChange::Cancel(index));
        }
    };
    view! {
        <tr>
            <th scope="row"><Chip entity /> " " {move || task.read().due.clone()}</th>
            {move || task.get().fates.into_iter().map(fate).collect_view()}
            <td>
                <Button
                    class="small"
                    label=app.text("bench.slow")
                    disabled=Signal::derive(move || !task.read().can_slow)
                    pressed=Signal::derive(move || task.read().is_slow)
                    attr:aria-label=name("bench.slow")
                    on:click=slow
                />
                <Button
                    class="small"
                    label=app.text("bench.cancel")
                    disabled=Signal::derive(move || !task.read().can_cancel)
                    attr:aria-label=name("bench.cancel")
                    on:click=cancel
                />
            </td>
        </tr>
    }
}

//! A timer in full: its drawing, its queues, and each task's arithmetic and fate.

use halfwheel_text::count;
use halfwheel_view::timer::{Place, Progress, TaskRecord, Timer};
use leptos::prelude::*;

use super::timer_figure::TimerFigure;
use crate::app::App;
use crate::ui::{Chip, RichText};

#[component]
pub fn StoredTimer(timer: Timer) -> impl IntoView {
    let words = App::get().words();
    let waiting = |(key, place, length): (&str, Place, u32)| {
        let tasks = timer.tasks.iter().filter(|task| task.place == place);
        let chips = tasks.map(|task| view! { " " <Chip entity=task.entity.clone() /> });
        let title = format!("{} ({})", words.get(key), count(length.into()));
        view! { <p>{title} {chips.collect_view()}</p> }
    };
    let queues = [
        ("timer.pending", Place::Pending, timer.pending),
        ("timer.ready", Place::Ready, timer.ready),
    ];
    let queues = queues.into_iter().filter(|(.., length)| *length > 0).map(waiting).collect_view();
    let buckets = (!timer.queue.is_empty())
        .then(|| view! { <p><code>"DelayQueue"</code> " " {timer.queue.join(" ← ")}</p> });
    let load = timer.is_heat_map().then(|| {
        let held = count(timer.held.into());
        let most = count(timer.greatest_load().into());
        view! { <p>{words.fill("timer.load", &[("count", &held), ("most", &most)])}</p> }
    });
    view! {
        <TimerFigure timer=timer.clone() />
        <div class="timer-notes">
            <p class="empty"><RichText text=timer.dimensions /></p>
            {timer.busy.map(|busy| view! { <p class="caution">{busy}</p> })}
            {load}
            {queues}
            {buckets}
            <ul>{timer.history.into_iter().map(task).collect_view()}</ul>
        </div>
    }
}

fn task(TaskRecord { entity, progress, fate, sums }: TaskRecord) -> impl IntoView {
    let class = match progress {
        Progress::Waiting => "",
        Progress::Over => "over",
        Progress::Lost => "lost",
    };
    let sum =
        |(name, sum): (String, String)| view! { <small>{name} " " <code>{sum}</code></small> };
    view! { <li class=class><Chip entity /> " " {fate} {sums.into_iter().map(sum).collect_view()}</li> }
}

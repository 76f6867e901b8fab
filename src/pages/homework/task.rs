//! The task that the address holds.

use halfwheel_view::Rich;
use halfwheel_view::homework::{ReadTask, Task};
use leptos::prelude::*;

use crate::answer::use_answer;
use crate::app::App;
use crate::ui::RichText;

#[derive(Clone, Copy)]
pub struct OpenTask {
    /// The task as the worker reads it.
    pub packed: Memo<String>,
    pub task: Memo<Option<Task>>,
    problem: Memo<Option<Rich>>,
}

impl OpenTask {
    pub fn new(app: App) -> Self {
        // The page lasts a moment longer than its address.
        let packed = Memo::new(move |last: Option<&String>| {
            app.route.read().get("task").or(last.map(String::as_str)).unwrap_or_default().to_owned()
        });
        let answer = use_answer(move || Some(ReadTask { task: packed.get() }));
        Self {
            packed,
            task: Memo::new(move |_| answer.get()?.ok()),
            problem: Memo::new(move |_| answer.get()?.err()),
        }
    }
}

/// Stands in for a page until its task has been read, or says why it cannot be.
#[component]
pub fn Unopened(open: OpenTask) -> impl IntoView {
    let app = App::get();
    let problem = move || {
        let text = app.words().rich("doing.unreadable", &[]) + open.problem.get()?;
        Some(view! { <p role="alert"><RichText text /></p> })
    };
    view! { <div class="page">{problem}</div> }
}

#[component]
pub fn Rules(open: OpenTask) -> impl IntoView {
    move || {
        let Task { text, rules, .. } = open.task.get()?;
        let rules = rules.into_iter().map(|rule| view! { <p class="rules">{rule}</p> });
        Some(view! {
            {(!text.is_empty()).then(|| view! { <p class="statement">{text}</p> })}
            {rules.collect_view()}
        })
    }
}

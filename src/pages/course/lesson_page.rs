//! A step of a lesson: its panel and the stage.

use leptos::html::Div;
use leptos::prelude::*;

use super::learner::Learner;
use super::lesson::LessonPanel;
use crate::stage::Stage;

#[component]
pub fn LessonPage() -> impl IntoView {
    let learner = Learner::get();
    let app = learner.app;
    let page = NodeRef::<Div>::new();
    let script = NodeRef::<Div>::new();
    let address =
        Memo::new(move |_| learner.place.read().as_ref().map(|place| place.link_to(place.index)));
    // The link that led to another step has gone with the old panel, and the focus with it.
    Effect::new(move |earlier: Option<()>| {
        address.with(|_| ());
        if earlier.is_some() {
            request_animation_frame(move || _ = begin_step(page, script));
        }
    });
    let has_no_menu = move || {
        let allowed = app.allowed.read();
        allowed.as_ref().is_some_and(|allowed| !(allowed.orders || allowed.tasks || allowed.calls))
    };
    view! {
        <div
            class="lesson-page"
            class:guessing=move || app.is_concealed.get() && !app.is_diagnosing.get()
            class:of-code=move || app.is_for_code()
            class:without-menu=has_no_menu
            node_ref=page
        >
            {move || learner.place.get().map(|place| view! { <LessonPanel place page script /> })}
            <Stage />
        </div>
    }
}

fn begin_step(page: NodeRef<Div>, script: NodeRef<Div>) -> Option<()> {
    script.try_get_untracked()??.focus().ok()?;
    page.try_get_untracked()??.set_scroll_top(0);
    Some(())
}

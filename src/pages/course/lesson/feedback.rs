//! What the lesson says back: a reply to an answer, hints, and the text that waits for the step to
//! be done.

use halfwheel_view::course::{Html, LessonStep};
use leptos::html::Div;
use leptos::prelude::*;

use crate::browser::dom;
use crate::pages::course::learner::{Learner, Place};
use crate::pages::course::prose::Prose;

/// The newest of it is announced, and scrolled into view within `script` and `page`.
#[component]
pub fn Feedback(place: Place, page: NodeRef<Div>, script: NodeRef<Div>) -> impl IntoView {
    let learner = Learner::get();
    let step: StoredValue<LessonStep> = StoredValue::new(place.step().clone());
    let said = Memo::new(move |_| {
        let attempt = learner.attempt.read();
        let hints = if attempt.is_done { 0 } else { attempt.hints_shown };
        (attempt.chosen, hints.min(step.read_value().hints.len()), attempt.is_done)
    });
    let hint = move |index: usize| {
        let words = learner.app.words();
        let title = words.fill("course.nth-hint", &[("count", &(index + 1).to_string())]);
        reply("reply waiting", title, step.read_value().hints[index].clone())
    };
    let earlier_hints = move || (0..said.get().1.saturating_sub(1)).map(hint).collect_view();
    let newest = move || {
        let (chosen, hints, is_done) = said.get();
        let answer = chosen.and_then(|chosen| step.read_value().answers.get(chosen).cloned());
        let verdict = answer.map(|answer| {
            let (class, key) = match answer.is_right {
                true => ("reply holds", "course.right"),
                false => ("reply parked", "course.wrong"),
            };
            reply(class, learner.app.words().get(key), answer.reply)
        });
        let after = step.read_value().after.clone().filter(|_| is_done);
        let after = after.map(|html| view! { <div class="after"><Prose html /></div> });
        (verdict, hints.checked_sub(1).map(hint), after)
    };
    let news = NodeRef::<Div>::new();
    Effect::new(move |earlier: Option<()>| {
        said.get();
        if earlier.is_some() {
            learner.is_folded.set(false);
            request_animation_frame(move || _ = scroll_to(news, script, page));
        }
    });
    view! {
        {earlier_hints}
        <div aria-live="polite" node_ref=news>
            {newest}
        </div>
    }
}

fn reply(class: &'static str, title: String, html: Html) -> impl IntoView {
    view! {
        <div class=class>
            <b>{title}</b>
            <Prose html />
        </div>
    }
}

fn scroll_to(news: NodeRef<Div>, script: NodeRef<Div>, page: NodeRef<Div>) -> Option<()> {
    let news = news.try_get_untracked()??;
    dom::reveal(&script.try_get_untracked()??.into(), &news, &news);
    // The page scrolls as far as it can with the news in view, to show the stage under it.
    let page = page.try_get_untracked()??;
    dom::reveal(&page, &news, &page.last_element_child()?);
    Some(())
}

//! One side's sentence, in a box of a fixed height so that the figure never shifts.

use halfwheel_text::width::text_width;
use halfwheel_view::Rich;
use leptos::prelude::*;

use crate::app::App;
use crate::ui::RichText;

/// The width in ems from which a sentence needs smaller type to fit its box.
const LONG: i32 = 62;

#[component]
pub fn Sentence(side: usize) -> impl IntoView {
    let app = App::get();
    let sentence = Memo::new(move |_| {
        let frame = app.frame()?;
        if let Some(question) = app.question.get() {
            return Some((if side == 0 { question.into() } else { Rich::default() }, false));
        }
        if app.is_diagnosing.get() {
            return Some((app.words().rich("course.evidence", &[]), false));
        }
        if app.is_concealed.get() && frame.step == 0 {
            return Some((app.words().rich("course.unplayed", &[]), false));
        }
        let side = frame.sides.get(side)?;
        Some((side.sentence.clone(), side.row().is_some_and(|row| row.is_harm)))
    });
    let paragraph = |(text, is_harm): (Rich, bool)| {
        let is_long = text_width(&text.plain(), 1) > LONG;
        view! { <p class:bad=is_harm class:long=is_long><RichText text /></p> }
    };
    // An author's caption may be too long for the box, which a keyboard must then be able to scroll.
    // Each sentence gets a new paragraph, so that a screen reader says the whole of it.
    view! {
        <div class="sentence" class:question=move || app.question.read().is_some() aria-live="polite" tabindex="0">
            <For
                each=move || sentence.get()
                key=|(text, is_harm)| (text.plain(), *is_harm)
                children=paragraph
            />
        </div>
    }
}

//! Why the text cannot run, or else what looks like a slip in it.

use std::ops::Range;

use halfwheel_text::Words;
use halfwheel_view::Rich;
use halfwheel_view::outline::Outline;
use leptos::prelude::*;

use crate::app::{App, Refused};
use crate::ui::{Button, ProblemText, RichText};

/// `on_go` takes the bytes of a mistake.
#[component]
pub fn Status(on_go: Callback<Range<u32>>) -> impl IntoView {
    let app = App::get();
    let content = move || {
        if let Some(Refused { document: Some(_), problem }) = app.refused.get() {
            let go = problem.place.clone().map(|place| {
                let go = move || on_go.run(place.span.clone());
                view! { <Button class="small" label=app.text("editor.to-mistake") on_press=go /> }
            });
            return view! {
                <div class="mistake">
                    <ProblemText problem />
                    <p class="kept">{go}{app.text("editor.kept")}</p>
                </div>
            }
            .into_any();
        }
        let words = app.words();
        let cautions = app.outline().map(|outline| cautions(&outline, words)).unwrap_or_default();
        if cautions.is_empty() {
            let text = words.rich("editor.hint", &[]);
            return view! { <p class="hint"><RichText text /></p> }.into_any();
        }
        let paragraph = |text| view! { <p class="caution"><RichText text /></p> };
        cautions.into_iter().map(paragraph).collect_view().into_any()
    };
    view! { <div class="editor-status" role="status" tabindex="0">{content}</div> }
}

fn cautions(outline: &Outline, words: &Words) -> Vec<Rich> {
    let mut cautions = Vec::new();
    for warning in &outline.warnings {
        let line =
            warning.line.map(|line| words.rich("warning.line", &[("line", &line.to_string())]));
        cautions.push(line.unwrap_or_default() + warning.sentence.clone());
    }
    if outline.unlisted_warnings > 0 {
        let count = outline.unlisted_warnings.to_string();
        cautions.push(words.rich("warning.more", &[("count", &count)]));
    }
    for fault in &outline.unused_faults {
        cautions.push(words.rich("editor.unused-fault", &[]) + " " + fault.as_str());
    }
    cautions
}

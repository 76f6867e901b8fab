//! What an example shows, with the way to its other half.

use halfwheel_view::address::Fragment;
use leptos::prelude::*;

use super::check::Check;
use super::draft::Draft;
use crate::app::App;
use crate::route::Page;
use crate::ui::RichText;

/// The address that opens a half of an example on the Code page.
pub fn example_link(start: &str) -> String {
    Fragment::default().with("start", start).with("page", Page::Code.name()).to_string()
}

/// The flaw is told only once the check has found it, so that a reader can look for it first.
#[component]
pub fn ExampleNote(draft: Draft) -> impl IntoView {
    let app = App::get();
    let check = Check::get();
    let example = Memo::new(move |_| draft.source.read().example.clone());
    let is_found = Memo::new(move |_| !check.failures().is_empty());
    move || {
        let (example, is_fixed) = example.get()?;
        let (text, other) = match (is_fixed, is_found.get()) {
            (true, _) => (example.fix, "source.see-flaw"),
            (false, true) => (example.flaw, "source.see-fix"),
            (false, false) => (app.words().rich("source.invitation", &[]), "source.see-fix"),
        };
        let link = example_link(&example.starts[usize::from(!is_fixed)]);
        Some(view! {
            <div class="example-note">
                <h2>{app.words().fill("source.example", &[("title", &example.title)])}</h2>
                <p><RichText text /> " " <a href=link>{app.text(other)}</a></p>
            </div>
        })
    }
}

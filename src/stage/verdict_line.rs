//! How one side's promises stand, in one line.

use halfwheel_view::frame::Verdict;
use halfwheel_view::outline::Panel;
use leptos::prelude::*;

use crate::app::App;
use crate::browser::dom;
use crate::command::Command;
use crate::sheet::Sheet;
use crate::ui::{Icon, RichText};

#[component]
pub fn VerdictLine(side: usize) -> impl IntoView {
    let app = App::get();
    let verdict = Memo::new(move |_| {
        let is_wanted = app.panels().is_none_or(|panels| panels.contains(&Panel::Promises));
        let Verdict { standing, summary, .. } = app.frame()?.sides.get(side)?.verdict.clone()?;
        (is_wanted && !app.is_concealed.get()).then_some((standing, summary))
    });
    let standing = move || verdict.read().as_ref().map(|(standing, _)| *standing);
    let press = move |click| {
        if !dom::is_second_tap(&click) {
            app.run(Command::OpenSheet(Sheet::Promises { side }));
        }
    };
    view! {
        <Show when=move || standing().is_some()>
            <button
                type="button"
                class=move || standing().map(|standing| format!("verdict {}", standing.name()))
                on:click=press
            >
                <span class="sign" aria-hidden="true">
                    {move || standing().map(|standing| standing.sign())}
                </span>
                <span class="summary">
                    {move || verdict.get().map(|(_, text)| view! { <RichText text /> })}
                </span>
                <span class="more">{app.text("page.promises")}<Icon name="up" /></span>
            </button>
        </Show>
    }
}

//! How far a search has got, with the button that stops it or starts it again.

use halfwheel_text::count;
use halfwheel_view::search::{Slice, State};
use leptos::prelude::*;

use crate::app::App;
use crate::ui::Button;

#[component]
pub fn SearchStatus(
    slice: Memo<Option<Slice>>,
    is_running: Signal<bool>,
    on_toggle: Callback<()>,
) -> impl IntoView {
    let app = App::get();
    let is_over = move || slice.read().as_ref().is_some_and(|slice| slice.state == State::Over);
    let headline = Memo::new(move |_| {
        let words = app.words();
        match &*slice.read() {
            Some(slice) if slice.state == State::Over => {
                match slice.promises.iter().filter_map(|promise| promise.failure()).count() {
                    0 => words.get("search.found-none"),
                    broken => words.fill("search.found", &[("n", &broken.to_string())]),
                }
            }
            _ if !is_running.get() => words.get("search.stopped"),
            Some(slice) => slice.round.clone(),
            None => words.get("search.first-round"),
        }
    });
    let runs = move || {
        let runs = slice.read().as_ref().map_or(0, Slice::runs);
        app.words().fill("search.runs", &[("runs", &count(runs))])
    };
    let action =
        move || app.words().get(if is_running.get() { "search.stop" } else { "search.again" });
    view! {
        <div class="search-status">
            <p>
                <b role="status">{headline}</b>
                <small>{runs}</small>
            </p>
            <Show when=move || !is_over()>
                <Button label=Signal::derive(action) class="small" on:click=move |_| on_toggle.run(()) />
            </Show>
            <Show when=move || is_running.get()>
                <progress
                    value=move || slice.read().as_ref().map_or(0, |slice| slice.done)
                    max=move || slice.read().as_ref().map_or(1, |slice| slice.branches.max(1))
                    aria-label=headline
                />
            </Show>
        </div>
    }
}

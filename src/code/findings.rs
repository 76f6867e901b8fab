//! What the check has found so far.

use halfwheel_text::{Words, count};
use halfwheel_view::search::{Failure, Outcome, Slice, State, Verdict};
use leptos::html::Div;
use leptos::prelude::*;

use super::check::Check;
use crate::app::App;
use crate::command::Command;
use crate::sheet::Sheet;
use crate::ui::{Button, RichText};

#[component]
pub fn Findings() -> impl IntoView {
    let app = App::get();
    let check = Check::get();
    let failures = Memo::new(move |_| check.failures());
    let cards = move || {
        let card = |(outcome, failure)| view! { <FailureCard outcome failure /> };
        failures.get().into_iter().map(card).collect_view()
    };
    let passed = Memo::new(move |_| passed(app.words(), check.slice.read().as_ref()?));
    let progress = Memo::new(move |_| {
        let round = check.slice.read().as_ref().map_or(0, |slice| slice.faults).max(1);
        let key = if check.is_running() { "source.looking" } else { "source.unfinished" };
        let is_over = check.slice.read().as_ref().is_some_and(|slice| slice.state == State::Over);
        (!is_over).then(|| app.words().fill(key, &[("n", &round.to_string())]))
    });
    // The list under the editor may have been scrolled to a call.
    let top = NodeRef::<Div>::new();
    Effect::new(move || {
        if let Some(notes) = top.get().and_then(|top| top.parent_element()) {
            notes.set_scroll_top(0);
        }
    });
    view! {
        <Show when=move || check.is_wanted()>
            <div class="findings" node_ref=top>
                <div role="status">
                    {cards}
                    {move || passed.get().map(|text| {
                        view! { <p class="passed" class:clean=move || failures.read().is_empty()>"✓ " {text}</p> }
                    })}
                </div>
                <Show when=move || progress.read().is_some() fallback=|| view! { <Coverage /> }>
                    <div class="looking">
                        <p>{progress}</p>
                        <Show when=move || check.is_running()>
                            <progress
                                value=move || check.slice.read().as_ref().map_or(0, |slice| slice.done)
                                max=move || check.slice.read().as_ref().map_or(1, |slice| slice.branches.max(1))
                                aria-label=progress
                            />
                            <Button class="small" label=app.text("search.stop") on_press=move || check.stop() />
                        </Show>
                    </div>
                </Show>
            </div>
        </Show>
    }
}

/// What the rounds that have ended did not break. A promise that a limit left open is not among it.
fn passed(words: &Words, slice: &Slice) -> Option<String> {
    let is_over = slice.state == State::Over;
    let faults = if is_over { slice.most_faults } else { slice.faults.saturating_sub(1) };
    let has_passed = |outcome: &&Outcome| match outcome.verdict {
        Verdict::Broken(_) => false,
        Verdict::Holds => true,
        Verdict::Open => !is_over && !slice.has_hit_a_limit,
    };
    let names: Vec<_> =
        slice.promises.iter().filter(has_passed).map(|found| &*found.name).collect();
    if faults == 0 || names.is_empty() {
        return None;
    }
    let key = if names.len() == slice.promises.len() { "source.clean" } else { "source.others" };
    let names = names.join(words.lang.pick(", ", "、"));
    Some(words.fill(key, &[("n", &faults.to_string()), ("names", &names)]))
}

#[component]
fn FailureCard(outcome: Outcome, failure: Failure) -> impl IntoView {
    let app = App::get();
    let check = Check::get();
    let words = app.story_words();
    let named = words.try_get(&format!("source.harm.{}", outcome.id));
    let harm = named.unwrap_or_else(|| words.fill("source.broken", &[("name", &outcome.name)]));
    let key = if failure.faults == 0 { "source.without-fault" } else { "source.with-faults" };
    let heading = words.fill(key, &[("harm", &harm), ("n", &failure.faults.to_string())]);
    let Failure { additions, scenario, .. } = failure;
    let play = move || {
        app.is_code_large.set(false);
        check.play(scenario.clone());
    };
    view! {
        <div class="failure-card">
            <h2>"✕ " {heading}</h2>
            <div>
                {additions.into_iter().map(|text| view! { <p><RichText text /></p> }).collect_view()}
            </div>
            <Button class="small primary" icon="play" label=app.text("source.play") on_press=play />
        </div>
    }
}

/// What a finished check covered, since a clean result holds only within that.
#[component]
fn Coverage() -> impl IntoView {
    let app = App::get();
    let check = Check::get();
    move || {
        let slice = check.slice.get()?;
        let words = app.words();
        let runs = count(slice.runs());
        let is_open = slice.promises.iter().any(|outcome| outcome.verdict == Verdict::Open);
        let summary =
            words.fill(if is_open { "source.open" } else { "search.runs" }, &[("runs", &runs)]);
        let covered = words.rich("search.covered", &[("runs", &runs), ("bounds", &slice.bounds)]);
        let sentences = [covered].into_iter().chain(slice.coverage);
        let command = Command::OpenSheet(Sheet::Find);
        Some(view! {
            <details class="coverage" open=is_open>
                <summary>{summary}</summary>
                {sentences.map(|text| view! { <p><RichText text /></p> }).collect_view()}
                <Button class="small" icon="find" label=app.text("source.search-more") command />
            </details>
        })
    }
}

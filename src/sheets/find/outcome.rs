//! What a search has found for one promise.

use halfwheel_view::edit::Edit;
use halfwheel_view::search::{Failure, Outcome, Played, Slice, Verdict};
use leptos::prelude::*;

use crate::app::App;
use crate::sheet::Sheet;
use crate::ui::{Button, RichText};

#[component]
pub fn PromiseOutcome(
    slice: Memo<Option<Slice>>,
    /// The promise's place in the slice.
    index: usize,
    is_running: Signal<bool>,
) -> impl IntoView {
    let app = App::get();
    let outcome = Memo::new(move |_| slice.read().as_ref()?.promises.get(index).cloned());
    move || {
        let Outcome { id, name, meaning, verdict } = outcome.get()?;
        let words = app.words();
        let (class, sign, said) = match &verdict {
            Verdict::Broken(failure) => ("broken", "✕ ", failure.summary.clone()),
            Verdict::Holds => ("holds", "✓ ", words.get("search.verdict.holds")),
            Verdict::Open if is_running.get() => {
                ("open", "… ", words.get("search.verdict.looking"))
            }
            Verdict::Open => ("open", "? ", words.get("search.verdict.open")),
        };
        let failure = if let Verdict::Broken(failure) = verdict { Some(failure) } else { None };
        Some(view! {
            <li class=class>
                <b>{name}</b>
                <span class="pill">{sign} {said}</span>
                <p><RichText text=meaning /> " " <code>{id}</code></p>
                {failure.map(|failure| details(app, failure))}
            </li>
        })
    }
}

fn details(app: App, failure: Failure) -> impl IntoView {
    let Failure { additions, scenario, breach, .. } = failure;
    let why = scenario.clone();
    view! {
        <ol>
            {additions.into_iter().map(|text| view! { <li><RichText text /></li> }).collect_view()}
        </ol>
        <div class="buttons">
            <Button
                label=app.text("search.play")
                icon="play"
                class="small primary"
                on_press=move || play(app, scenario.clone(), None)
            />
            <Button
                label=app.text("verdict.why")
                class="small"
                on_press=move || play(app, why.clone(), breach.map(|event| Sheet::Causes { side: 0, event }))
            />
        </div>
    }
}

/// Shows a failure as an edit, so that it can be undone and shared.
fn play(app: App, scenario: String, next_sheet: Option<Sheet>) {
    app.findings.update(|findings| {
        let before = findings.last.as_ref().map(|last| last.subject.scenario.clone());
        findings.played = before.map(|before| Played { before, after: scenario.clone() });
    });
    app.attempt(async move {
        app.edit(Edit::PlayFailure { scenario }).await?;
        if next_sheet.is_none() {
            app.player.start(true);
        }
        app.sheet.set(next_sheet);
        Ok(())
    });
}

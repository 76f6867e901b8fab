//! The sheet that finds a failure: what to try, how far the search has got, and what it found.

mod choice_group;
mod choices;
mod outcome;
mod status;

use futures::future::{AbortHandle, abortable};
use halfwheel_text::count;
use halfwheel_view::Rich;
use halfwheel_view::search::{PlanSearch, Slice, Subject};
use leptos::prelude::*;

use self::choices::BoundChoices;
use self::outcome::PromiseOutcome;
use self::status::SearchStatus;
use crate::answer::use_answer;
use crate::app::App;
use crate::search::{self, Searched};
use crate::ui::RichText;

/// The parameter of the address that holds the reader's bounds.
const BOUNDS: &str = "find";

#[component]
pub fn FindSheet() -> impl IntoView {
    let app = App::get();
    let bounds = Memo::new(move |_| app.route.read().get(BOUNDS).unwrap_or_default().to_owned());
    let plan = use_answer(move || {
        let played = app.findings.read_untracked().played.clone();
        Some(PlanSearch {
            document: app.document()?,
            bounds: bounds.get(),
            played,
            is_check: false,
        })
    });
    let subject = Memo::new(move |_| Some(plan.read().as_ref()?.subject.clone()));
    let slice = Memo::new(move |_| {
        let findings = app.findings.read();
        let last = findings.last.as_ref().filter(|last| last.lang == app.words().lang)?;
        (subject.read().as_ref() == Some(&last.subject)).then(|| last.slice.clone())
    });
    let runner = Runner { app, running: RwSignal::new(None) };
    let is_running = Signal::derive(move || runner.running.read().is_some());
    Effect::new(move || {
        runner.stop();
        if let Some(subject) = subject.get().filter(|_| slice.read_untracked().is_none()) {
            runner.start(subject);
        }
    });
    on_cleanup(move || runner.stop());
    let toggle = Callback::new(move |()| match subject.get_untracked() {
        Some(subject) if !is_running.get_untracked() => runner.start(subject),
        _ => runner.stop(),
    });
    let choose = Callback::new(move |bounds: String| {
        app.set_parameter(BOUNDS, Some(bounds.as_str()).filter(|bounds| !bounds.is_empty()));
    });
    let coverage = move || {
        let slice = slice.get().filter(|_| !is_running.get());
        let sentences = slice.map(|slice| coverage(app, slice)).unwrap_or_default();
        sentences.into_iter().map(|text| view! { <p><RichText text /></p> }).collect_view()
    };
    view! {
        <div class="search">
            <BoundChoices plan on_choose=choose />
            <Show when=move || subject.read().is_some()>
                <SearchStatus slice is_running on_toggle=toggle />
            </Show>
            <Show when=move || plan.read().as_ref().is_some_and(|plan| plan.leaves_out_played)>
                <p class="search-note">{app.text("search.without-played")}</p>
            </Show>
            <ul class="promises">
                <For each=move || failures_first(&slice.read()) key=|index| *index let:index>
                    <PromiseOutcome slice index is_running />
                </For>
            </ul>
            <footer>{coverage}</footer>
        </div>
    }
}

/// Starts and stops the search of an open sheet.
#[derive(Clone, Copy)]
struct Runner {
    app: App,
    running: RwSignal<Option<AbortHandle>>,
}

impl Runner {
    fn start(self, subject: Subject) {
        let app = self.app;
        let lang = untrack(|| app.words()).lang;
        let engines = (0..search::worker_count()).map(|_| app.new_engine()).collect();
        app.findings.write().last = None;
        let (work, handle) = abortable(async move {
            let show = |slice| {
                app.findings.write().last =
                    Some(Searched { subject: subject.clone(), lang, slice });
            };
            search::search(subject.clone(), engines, &show).await
        });
        self.running.set(Some(handle));
        app.attempt(async move {
            let Ok(outcome) = work.await else { return Ok(()) };
            self.stop();
            outcome
        });
    }

    fn stop(self) {
        if let Some(handle) = self.running.try_update(Option::take).flatten() {
            handle.abort();
        }
    }
}

/// The places of the promises, with the broken ones first.
fn failures_first(slice: &Option<Slice>) -> Vec<usize> {
    let promises = slice.as_ref().map_or(&[][..], |slice| &slice.promises);
    let (mut places, others): (Vec<_>, Vec<_>) =
        (0..promises.len()).partition(|place| promises[*place].failure().is_some());
    places.extend(others);
    places
}

fn coverage(app: App, slice: Slice) -> Vec<Rich> {
    let args = [("runs", &*count(slice.runs())), ("bounds", &*slice.bounds)];
    let covered = app.words().rich("search.covered", &args);
    let covered = Some(covered).filter(|_| !slice.promises.is_empty());
    covered.into_iter().chain(slice.coverage).collect()
}

//! Check my code: a search of the scenario without its faults, which plays the shortest failure.

use futures::future::{AbortHandle, abortable};
use halfwheel_text::Lang;
use halfwheel_view::edit::Edit;
use halfwheel_view::search::{Failure, Outcome, PlanSearch, Played, Slice, State, Subject};
use leptos::prelude::*;

use crate::answer::use_answer;
use crate::app::App;
use crate::search;

#[derive(Clone, Copy)]
pub struct Check {
    app: App,
    /// Whether the reader has asked for a check of the code as it is now.
    is_wanted: RwSignal<bool>,
    /// What is being searched, or has been.
    subject: StoredValue<Option<(Subject, Lang)>>,
    running: RwSignal<Option<AbortHandle>>,
    pub slice: RwSignal<Option<Slice>>,
    /// Whether the shortest failure has yet to be played.
    plays: StoredValue<bool>,
}

impl Check {
    /// Gives the components of a stage one check, which ends with the stage.
    pub fn provide(app: App) {
        let check = Self {
            app,
            is_wanted: RwSignal::new(false),
            subject: StoredValue::new(None),
            running: RwSignal::new(None),
            slice: RwSignal::new(None),
            plays: StoredValue::new(false),
        };
        provide_context(check);
        on_cleanup(move || check.stop());

        // A press just after a keystroke is about the code that is still on its way.
        let plan = use_answer(move || {
            let is_due = check.is_wanted.get() && app.pending_changes.get() == 0;
            let document = app.document().filter(|_| is_due && app.refused.read().is_none())?;
            let played = app.findings.read_untracked().played.clone();
            Some(PlanSearch { document, bounds: String::new(), played, is_check: true })
        });
        Effect::new(move || {
            if let Some(plan) = plan.get() {
                untrack(|| check.follow(plan.subject));
            }
        });
        Effect::new(move || {
            if app.refused.read().is_some() && app.pending_changes.get() == 0 {
                check.forget();
            }
        });
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn start(self) {
        self.forget();
        self.plays.set_value(true);
        self.app.is_typing.set(false);
        self.app.is_code_large.set(true);
        self.is_wanted.set(true);
    }

    pub fn stop(self) {
        if let Some(handle) = self.running.try_update(Option::take).flatten() {
            handle.abort();
        }
    }

    pub fn is_wanted(self) -> bool {
        self.is_wanted.get()
    }

    pub fn is_running(self) -> bool {
        self.running.read().is_some() || (self.is_wanted() && self.subject.read_value().is_none())
    }

    /// The promises that are broken, with the shortest failure first. While a round goes on, one
    /// worker's failure may yet give way to another's.
    pub fn failures(self) -> Vec<(Outcome, Failure)> {
        let slice = self.slice.read();
        let outcomes = slice.iter().flat_map(|slice| &slice.promises);
        let mut failures: Vec<_> =
            outcomes.filter_map(|found| Some((found.clone(), found.failure()?.clone()))).collect();
        failures.sort_by_key(|(_, failure)| (failure.faults, failure.additions.len()));
        failures
    }

    /// Shows a failure as an edit, so that it can be undone and shared.
    pub fn play(self, scenario: String) {
        let app = self.app;
        self.plays.set_value(false);
        let before = self.subject.get_value().map(|(subject, _)| subject.scenario);
        app.findings.write().played =
            before.map(|before| Played { before, after: scenario.clone() });
        app.attempt(async move { app.edit_and_play(Edit::PlayFailure { scenario }).await });
    }

    pub fn forget(self) {
        self.stop();
        self.subject.set_value(None);
        self.slice.set(None);
        self.is_wanted.set(false);
    }

    /// A verdict stands only while what was searched stays the same. Its words are made by the
    /// search, so another language needs another search.
    fn follow(self, subject: Subject) {
        let lang = self.app.words().lang;
        match self.subject.get_value() {
            _ if !self.is_wanted() => {}
            Some((known, _)) if known != subject => self.forget(),
            Some((_, spoken)) if spoken == lang => {}
            _ => self.search(subject, lang),
        }
    }

    fn search(self, subject: Subject, lang: Lang) {
        let app = self.app;
        self.stop();
        self.subject.set_value(Some((subject.clone(), lang)));
        let engines = (0..search::worker_count()).map(|_| app.new_engine()).collect();
        let (work, handle) = abortable(async move {
            search::search(subject, engines, &|slice| untrack(|| self.show(slice))).await
        });
        self.running.set(Some(handle));
        app.attempt(async move {
            let Ok(outcome) = work.await else { return Ok(()) };
            self.stop();
            outcome
        });
    }

    fn show(self, slice: Slice) {
        let (state, round) = (slice.state, slice.faults);
        self.slice.set(Some(slice));
        if let Some((_, shortest)) = self.failures().into_iter().next()
            && (state == State::Over || round > shortest.faults)
            && self.plays.get_value()
            && !self.app.is_typing.get()
        {
            self.play(shortest.scenario);
        }
    }
}

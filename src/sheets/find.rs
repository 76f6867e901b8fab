//! "Find a failure". The search runs in slices, so the page goes on answering.

use std::cell::RefCell;

use halfwheel_picture::screen::finding::SearchRequest;
use halfwheel_sim::search::{Search, SearchReport};
use halfwheel_sim::trace::EventDetail;
use leptos::prelude::*;
use web_sys::Event;

use super::Sheet;
use crate::app::{App, Local};
use crate::browser::dom;
use crate::widgets::{DelayedJob, painted};

/// A slice is short enough for a tap to feel prompt, and long beside the 4 ms that a browser waits
/// between timers.
const SLICE_MS: f64 = 30.0;
const EVENTS_PER_CLOCK_CHECK: u32 = 100;
const REPAINT_MS: f64 = 200.0;

/// This state outlasts the sheet, so that a reader can play one failure and come back for the next.
struct SearchState {
    request: SearchRequest,
    /// The text and variant being searched, and what the text became when a failure was played.
    subject: (String, usize),
    played: Option<String>,
    report: SearchReport,
    work: Option<RunningSearch>,
}

struct RunningSearch {
    search: Search,
    next_slice: DelayedJob,
    painted_at: f64,
}

thread_local! {
    static SEARCH_STATE: RefCell<Option<SearchState>> = const { RefCell::new(None) };
}

/// The open sheet.
#[derive(Clone, Copy)]
struct SearchSheet {
    app: App,
    markup: Local<Option<String>>,
}

pub fn body(app: App) -> AnyView {
    let panel = SearchSheet { app, markup: Local::new_local(None) };
    let session = app.session.read_untracked();
    let is_about_the_stage = |state: &SearchState| {
        state.subject.1 == session.variant
            && (state.subject.0 == session.text || state.played.as_ref() == Some(&session.text))
    };
    let state = SEARCH_STATE.take().filter(is_about_the_stage).unwrap_or_else(|| {
        let request = SearchRequest::about(session.run.scenario());
        let subject = (session.text.clone(), session.variant);
        let work = panel.begin(&request);
        SearchState {
            request,
            subject,
            played: None,
            report: work.search.report(),
            work: Some(work),
        }
    });
    SEARCH_STATE.set(Some(state));
    panel.update(&|_| {});
    on_cleanup(|| {
        SEARCH_STATE.with_borrow_mut(|state| {
            if let Some(state) = state {
                state.stop();
            }
        })
    });
    let contents = painted("search", move || panel.markup.get().unwrap_or_default());
    view! { <div on:click=move |event| _ = panel.press(&event)>{contents}</div> }.into_any()
}

impl SearchState {
    fn stop(&mut self) {
        if let Some(work) = self.work.take() {
            self.report = work.search.report();
        }
    }
}

impl SearchSheet {
    fn begin(self, request: &SearchRequest) -> RunningSearch {
        RunningSearch { search: request.search(), next_slice: self.soon(), painted_at: 0.0 }
    }

    fn soon(self) -> DelayedJob {
        DelayedJob::new(0, move || self.work_a_slice())
    }

    fn work_a_slice(self) {
        let is_news = SEARCH_STATE.with_borrow_mut(|state| {
            let state = state.as_mut()?;
            let work = state.work.as_mut()?;
            let clock = dom::performance();
            let started = clock.now();
            while !work.search.is_over() && clock.now() - started < SLICE_MS {
                work.search.advance(EVENTS_PER_CLOCK_CHECK);
            }
            if work.search.is_over() {
                state.stop();
                return Some(());
            }
            work.next_slice = self.soon();
            (started - work.painted_at > REPAINT_MS).then(|| work.painted_at = started)
        });
        if is_news.is_some() {
            self.update(&|_| {});
        }
    }

    fn update(self, change: &dyn Fn(&mut SearchState)) {
        SEARCH_STATE.with_borrow_mut(|state| {
            let Some(state) = state else { return };
            change(state);
            if let Some(work) = &state.work {
                state.report = work.search.report();
            }
            let progress = state.work.as_ref().map(|work| work.search.progress());
            self.markup.set(Some(state.request.sheet(
                untrack(|| self.app.words()),
                &state.report,
                progress,
            )));
        });
    }

    fn press(self, event: &Event) -> Option<()> {
        let act = dom::around(event, "[data-act]")?.get_attribute("data-act")?;
        let (name, index) = act.split_once(':').unwrap_or((&act, "0"));
        let index = index.parse().ok()?;
        match name {
            "search-play" | "search-why" => self.show_failure(index, name == "search-why")?,
            "search-stop" => self.update(&SearchState::stop),
            _ => self.update(&|state| {
                if name == "search-again" || state.request.choose(name, index).is_some() {
                    state.work = Some(self.begin(&state.request));
                }
            }),
        }
        Some(())
    }

    /// Shows a failure as an edit, so that it can be undone and shared.
    fn show_failure(self, index: usize, explains: bool) -> Option<()> {
        let app = self.app;
        let promise = SEARCH_STATE.with_borrow_mut(|state| {
            let state = state.as_mut()?;
            let (promise, verdict) = state.report.promises.get(index)?;
            let failure = verdict.failure()?;
            if app.session.read_untracked().text != state.subject.0 {
                app.change(|session| session.undo().unwrap_or(0));
            }
            app.edit(|session, _| session.add_failure(failure)).then_some(())?;
            state.played = Some(app.session.read_untracked().text.clone());
            Some(*promise)
        })?;
        let is_its_breach =
            |what: &EventDetail| matches!(what, EventDetail::Broken(broken) if *broken == promise);
        let breach = app
            .session
            .read_untracked()
            .run
            .events
            .iter()
            .position(|event| is_its_breach(&event.what));
        app.sheet.set(breach.filter(|_| explains).map(|event| Sheet::Causes(event as u32)));
        Some(())
    }
}

//! A race, which runs in a worker of its own.

use futures::future::{AbortHandle, abortable};
use halfwheel_view::race::{MIN_TIMED, Measure, Score, schedule};
use leptos::prelude::*;

use crate::app::App;

pub const CANCELLED_PERCENTS: [u32; 4] = [0, 50, 90, 99];

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Ready,
    Running,
    Stopped,
    Finished,
}

#[derive(Clone, Copy)]
pub struct RaceState {
    app: App,
    pub scores: RwSignal<Vec<Score>>,
    /// An index into [`CANCELLED_PERCENTS`].
    pub share: RwSignal<usize>,
    pub phase: RwSignal<Phase>,
    /// Aborting the work drops its engine, which ends the worker.
    work: StoredValue<Option<AbortHandle>>,
}

impl RaceState {
    /// The race ends with the calling component.
    pub fn new(app: App) -> Self {
        let race = Self {
            app,
            scores: RwSignal::new(Vec::new()),
            share: RwSignal::new(1),
            phase: RwSignal::new(Phase::Ready),
            work: StoredValue::new(None),
        };
        on_cleanup(move || race.abort());
        race
    }

    fn schedule(self) -> impl Iterator<Item = Measure> {
        schedule(CANCELLED_PERCENTS[self.share.get_untracked()])
    }

    /// The measurement that comes next.
    pub fn current(self) -> Option<Measure> {
        self.schedule().nth(self.scores.read().len())
    }

    /// Progress is measured by the number of timers, which is roughly proportional to time.
    pub fn percent_done(self) -> u32 {
        let timers = || self.schedule().map(|measure| measure.load.max(MIN_TIMED));
        timers().take(self.scores.read().len()).sum::<u32>() * 100 / timers().sum::<u32>()
    }

    pub fn choose_share(self, share: usize) {
        self.abort();
        self.share.set(share);
        self.scores.set(Vec::new());
        self.phase.set(Phase::Ready);
    }

    pub fn start_or_stop(self) {
        if self.phase.get_untracked() == Phase::Running {
            self.abort();
            self.phase.set(Phase::Stopped);
        } else {
            self.start();
        }
    }

    fn start(self) {
        self.scores.set(Vec::new());
        self.phase.set(Phase::Running);
        let engine = self.app.new_engine();
        let (work, handle) = abortable(async move {
            for measure in self.schedule() {
                let answer = engine.ask(measure).await;
                let score = answer.inspect_err(|_| self.phase.set(Phase::Stopped))?;
                self.scores.write().push(score);
            }
            self.phase.set(Phase::Finished);
            Ok(())
        });
        self.work.set_value(Some(handle));
        self.app.attempt(async { work.await.unwrap_or(Ok(())) });
    }

    fn abort(self) {
        if let Some(work) = self.work.try_update_value(Option::take).flatten() {
            work.abort();
        }
    }
}

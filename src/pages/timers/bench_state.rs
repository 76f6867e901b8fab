//! The workbench's document on the stage, and the changes to it.

use halfwheel_view::bench::{Bench, BenchChange, ChangeBench, ShowBench, StartBench};
use halfwheel_view::document::Seek;
use halfwheel_view::problem::Problem;
use leptos::prelude::*;

use crate::answer::use_answer;
use crate::app::App;
use crate::browser::{boot, dom};

#[derive(Clone, Copy)]
pub struct BenchState {
    app: App,
    pub shown: Memo<Bench>,
}

impl BenchState {
    /// Puts the workbench's document on the stage, and again at each new address.
    pub fn new(app: App) -> Self {
        let is_loaded = RwSignal::new(false);
        Effect::new(move || {
            app.route.track();
            let has_story = app.visit.read_value().has_story;
            is_loaded.set(has_story);
            if !has_story {
                app.attempt(async move {
                    load(app).await?;
                    is_loaded.try_set(app.visit.read_value().has_story);
                    Ok(())
                });
            }
        });
        let step = Memo::new(move |_| app.step());
        let answer = use_answer(move || {
            let document = app.document().filter(|_| is_loaded.get())?;
            Some(ShowBench { document, step: step.get() })
        });
        Self { app, shown: Memo::new(move |_| answer.get().unwrap_or_default()) }
    }

    /// Makes a change at the instant on the clock, and plays on if the story was playing.
    pub async fn change(self, change: BenchChange) -> Result<(), Problem> {
        let player = self.app.player;
        let is_addition = matches!(change, BenchChange::Add { .. } | BenchChange::AddCrowd);
        // A story that has played to its end stopped only for lack of tasks.
        let resumes = is_addition && untrack(|| player.is_at_end()) && !dom::prefers_stillness();
        let plays = player.is_playing.get_untracked() || resumes;
        let query =
            |document, step| ChangeBench { document, step, at: player.time_in_gap(), change };
        let outcome = self.app.change(query).await;
        if plays && is_addition && outcome.is_ok() {
            player.start(true);
        } else if plays {
            player.play();
        }
        outcome
    }

    /// As [`Self::change`], with a refusal shown as a notice.
    pub fn press(self, change: BenchChange) {
        self.app.attempt(self.change(change));
    }
}

async fn load(app: App) -> Result<(), Problem> {
    let epoch = app.epoch();
    let (linked, mut seek) = app.take_linked().await.unzip();
    let mut refusal = None;
    let document = match app.ask(StartBench { linked }).await {
        Ok(document) => document,
        Err(problem) => {
            refusal = Some(problem);
            seek = None;
            app.ask(StartBench { linked: None }).await?
        }
    };
    if epoch != app.epoch() {
        return Ok(());
    }
    let seek = seek.unwrap_or(Seek::Step(0));
    app.provide(document, seek).await?;
    app.player.start(seek == Seek::Step(0) && !dom::prefers_stillness() && !boot::is_embedded());
    if let Some(problem) = refusal {
        app.report(problem);
    }
    Ok(())
}

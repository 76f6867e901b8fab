//! Where the learner is in the course, and what they can do there.

use std::sync::Arc;

use halfwheel_view::address::Fragment;
use halfwheel_view::course::{Attempt, AttemptStatus, Lesson, LessonKind, LessonStep, Progress};
use halfwheel_view::document::{Document, Origin, Seek};
use halfwheel_view::edit::Edit;
use halfwheel_view::problem::Problem;
use leptos::prelude::*;

use super::saved_progress;
use crate::app::App;
use crate::command::Command;
use crate::engine::{Activity, Engine};
use crate::route;

/// A step of a lesson.
#[derive(Clone)]
pub struct Place {
    pub lesson: Arc<Lesson>,
    pub index: usize,
    /// The parameters that every step of the lesson has: which lesson, on which path or playlist.
    pub address: Fragment,
}

impl Place {
    pub fn step(&self) -> &LessonStep {
        &self.lesson.steps[self.index]
    }

    pub fn is_card(&self) -> bool {
        self.lesson.kind == LessonKind::Cards
    }

    /// The address of another step of the lesson.
    pub fn link_to(&self, index: usize) -> String {
        self.address_of(index).to_string()
    }

    pub fn address_of(&self, index: usize) -> Fragment {
        let lesson =
            Fragment::default().with("lesson", self.address.get("lesson").unwrap_or_default());
        let step = lesson.with("part", &self.lesson.steps[index].id);
        route::join(&step, &self.address.clone().without("lesson"))
    }

    pub fn is_on_short_path(&self) -> bool {
        self.address.get("path").is_some()
    }

    /// The lesson's file has the step's own scenario and its solution. Any other scenario is the
    /// learner's, and goes into the address.
    pub fn document(&self, text: String) -> Document {
        let step = self.step();
        let is_baked = step.run.as_ref().is_some_and(|run| run.scenario == text)
            || step.goal.as_ref().is_some_and(|goal| goal.solution == text);
        let origin =
            if is_baked { Origin::Provided(self.lesson.title.clone()) } else { Origin::Own };
        Document { text, origin, ..Document::default() }
    }

    /// Where the step's figure opens.
    pub fn opening(&self) -> Seek {
        Seek::At(self.step().run.as_ref().map_or(0, |run| run.at))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum LessonCommand {
    Answer(usize),
    PullLever {
        lever: usize,
        choice: usize,
    },
    Hint,
    CheckCode,
    ShowSolution,
    SkipToResult,
    /// Plays the failure that the trial of a design found.
    PlayFailure,
    StartOver,
    /// Shows the answer to say aloud.
    Reveal,
}

#[derive(Clone, Copy)]
pub struct Learner {
    pub app: App,
    /// The step that is open. On the map and on a list of cards there is none.
    pub place: RwSignal<Option<Place>>,
    pub attempt: RwSignal<Attempt>,
    pub progress: RwSignal<Progress>,
    /// On a small screen, the lesson's text has made way for the figure.
    pub is_folded: RwSignal<bool>,
    /// The worker that is trying the learner's design. Dropping it ends the trial.
    pub trial: RwSignal<Option<Engine>, LocalStorage>,
}

impl Learner {
    pub fn new(app: App) -> Self {
        Self {
            app,
            place: RwSignal::new(None),
            attempt: RwSignal::new(Attempt::default()),
            progress: RwSignal::new(saved_progress::load()),
            is_folded: RwSignal::new(false),
            trial: RwSignal::new_local(None),
        }
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Whether a step of the open lesson has been done, now or earlier.
    pub fn has_done(self, place: &Place, index: usize) -> bool {
        (index == place.index && self.attempt.read().is_done)
            || self.progress.read().has_done(&place.lesson, index)
    }

    /// How many runs the trial has made.
    pub fn runs_tried(self) -> u64 {
        match self.trial.read().as_ref().map(Engine::activity) {
            Some(Activity::Working(runs)) => runs,
            _ => 0,
        }
    }

    /// Changes the progress as it is stored now, and keeps the result.
    pub fn add_progress(self, add: impl FnOnce(&mut Progress)) {
        let mut progress = saved_progress::load();
        add(&mut progress);
        saved_progress::save(&progress);
        self.progress.try_set(progress);
    }

    pub fn run(self, command: LessonCommand) {
        if let Some(place) = self.place.get_untracked() {
            self.app.attempt(self.dispatch(place, command));
        }
    }

    async fn dispatch(self, place: Place, command: LessonCommand) -> Result<(), Problem> {
        let player = self.app.player;
        let step = place.step();
        let given = move || self.attempt.read_untracked().given.clone();
        match command {
            LessonCommand::Answer(answer) => {
                let was_guessing = self.attempt.read_untracked().is_guessing(step);
                self.attempt.write().choose(step, answer);
                if was_guessing {
                    player.start(true);
                }
            }
            LessonCommand::PullLever { lever, choice } => self.pull_lever(step, lever, choice),
            LessonCommand::Hint => {
                self.attempt.write().hints_shown += 1;
                self.is_folded.set(false);
            }
            LessonCommand::CheckCode => {
                self.app.is_typing.set(false);
                self.attempt.write().status = AttemptStatus::Searching;
            }
            LessonCommand::ShowSolution => self.show_solution(&place).await?,
            LessonCommand::SkipToResult => {
                self.app.run(Command::Seek(untrack(|| player.last_step())));
            }
            LessonCommand::PlayFailure => {
                self.attempt.write().face_failure();
                self.is_folded.set(true);
                self.replay(place.document(given())).await?;
            }
            // Undo brings back code that the learner has written.
            LessonCommand::StartOver if step.exercise().is_some() => {
                self.app.is_code_large.set(true);
                self.app.open(place.document(given()), place.opening()).await?;
            }
            LessonCommand::StartOver => {
                self.app.provide(place.document(given()), place.opening()).await?;
            }
            LessonCommand::Reveal => self.attempt.write().is_done = true,
        }
        Ok(())
    }

    async fn show_solution(self, place: &Place) -> Result<(), Problem> {
        let Some(goal) = &place.step().goal else { return Ok(()) };
        self.attempt.write().give_up(place.step());
        let solution = place.document(goal.solution.clone());
        let Some(exercise) = &goal.exercise else { return self.replay(solution).await };
        self.app.is_typing.set(false);
        self.app.is_code_large.set(true);
        self.app.open(solution, place.opening()).await?;
        // The check of the course has graded this code already.
        self.attempt.write().end_check(exercise.solved.clone(), None);
        Ok(())
    }

    fn pull_lever(self, step: &LessonStep, index: usize, choice: usize) {
        let Some(lever) = step.goal.as_ref().and_then(|goal| goal.levers.get(index)) else {
            return;
        };
        let position = self.attempt.read_untracked().lever(index);
        self.app.run(Command::Edit(Edit::Set {
            key: lever.key.clone(),
            entry: position.map_or(0, |position| position.entry),
            typed: lever.choices[choice].typed.clone(),
        }));
    }

    async fn replay(self, document: Document) -> Result<(), Problem> {
        self.app.provide(document, Seek::Step(0)).await?;
        self.app.player.start(true);
        Ok(())
    }
}

//! Where a learner is in a lesson, and what they have done in this step.

use halfwheel_shop::goal::{Goal, Judgement, added_faults};
use halfwheel_shop::language;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::search::{Search, Verdict};

use super::{LearnerProgress, LessonStep, Script};
use crate::session::{Origin, Session};

/// How the learner's scenario stands against the step's goal.
#[derive(Clone, PartialEq)]
pub enum AttemptStatus {
    Untried,
    /// The judgement is held back until the run has been played to its end.
    Playing(Judgement),
    Judged(Judgement),
    Searching,
    /// The design passed the run on screen, but fails in this one.
    Beaten(Scenario),
    /// The search reached a limit.
    Unproven,
}

pub struct Player {
    pub script: Script,
    pub step: usize,
    pub is_on_short_path: bool,
    /// On a phone, the text has made way for the figure.
    pub is_folded: bool,
    pub goal: Goal,
    /// The scenario that the learner's changes are measured from.
    pub given: Scenario,
    pub outcome: AttemptStatus,
    pub is_done: bool,
    pub(super) chosen: Option<usize>,
    pub(super) hints: usize,
    pub(super) saw_solution: bool,
    pub(super) trial: Option<Search>,
    /// The last scenario that met the goal.
    winner: Option<Scenario>,
    attempt: Scenario,
}

impl Player {
    /// `earlier` is the learner's own scenario, whose faults a mend replays.
    pub fn new(script: Script, step: usize, earlier: Option<&Scenario>) -> Self {
        let lesson_step = &script.steps[step];
        let mut given = language::read(&lesson_step.scenario).unwrap_or_default();
        if let Some(earlier) = earlier.filter(|_| lesson_step.replays_faults) {
            *given.entries_mut(&FAULTS) = earlier.entries(&FAULTS).into();
        }
        Self {
            step,
            is_on_short_path: false,
            is_folded: false,
            goal: Goal::read(&lesson_step.goal),
            attempt: given.clone(),
            given,
            outcome: AttemptStatus::Untried,
            is_done: matches!(&*lesson_step.task, "watch" | "read"),
            chosen: None,
            hints: 0,
            saw_solution: false,
            trial: None,
            winner: None,
            script,
        }
    }

    /// The step that an address names, or else the first that is not done.
    pub fn first_step(script: &Script, part: Option<&str>, progress: &LearnerProgress) -> usize {
        let named = script.steps.iter().position(|lesson_step| Some(&*lesson_step.id) == part);
        named
            .or_else(|| {
                script
                    .steps
                    .iter()
                    .position(|lesson_step| !progress.has(&mark(script, lesson_step)))
            })
            .unwrap_or(0)
    }

    pub fn lesson_step(&self) -> &LessonStep {
        &self.script.steps[self.step]
    }

    pub fn has_goal(&self) -> bool {
        !self.lesson_step().goal.is_empty()
    }

    /// The run must stay unseen until an answer has been chosen.
    pub fn is_guessing(&self) -> bool {
        self.lesson_step().task == "predict" && !self.is_done
    }

    /// The scenario that the next step inherits.
    pub fn winner(&self) -> Option<&Scenario> {
        self.winner.as_ref()
    }

    /// Opens a session of a scenario, and returns it with the story step at which this lesson step
    /// opens.
    pub fn session(&self, scenario: &Scenario) -> (Session, usize) {
        let session = Session::new(
            &language::write(scenario),
            Origin::Provided(self.script.title.clone()),
            0,
        );
        let step = session.story.step_at(self.lesson_step().at.unwrap_or(0));
        (session, step)
    }

    /// A prediction stands, right or wrong. Any other question waits for the right answer.
    pub fn choose(&mut self, answer: usize) {
        if !self.is_done && answer < self.lesson_step().answers.len() {
            self.is_done = self.is_guessing() || self.lesson_step().right == Some(answer as u64);
            self.chosen = Some(answer);
        }
    }

    pub fn hint(&mut self) {
        self.hints = (self.hints + 1).min(self.lesson_step().hints.len());
    }

    /// Returns the author's solution, which is then judged like any other attempt.
    pub fn give_up(&mut self) -> Scenario {
        self.saw_solution = true;
        self.given = language::read(&self.lesson_step().scenario).unwrap_or_default();
        language::read(&self.lesson_step().solution).unwrap_or_default()
    }

    /// The failure that the search found takes the place of the faults being mended.
    pub fn face_failure(&mut self) -> Option<Scenario> {
        let AttemptStatus::Beaten(failure) = &self.outcome else { return None };
        self.given = failure.clone();
        Some(failure.clone())
    }

    pub fn judge(&self, session: &Session) -> Judgement {
        self.goal.judge(&self.given, session.run.scenario(), &session.run.report)
    }

    /// Updates the attempt from the session on stage. Returns whether anything has changed.
    pub fn observe(&mut self, session: &Session, step: usize) -> bool {
        let is_new = self.has_goal() && self.attempt != *session.run.scenario();
        if is_new {
            self.attempt = session.run.scenario().clone();
            self.trial = None;
            self.outcome = match self.judge(session) {
                Judgement::NotYet if self.attempt == self.given => AttemptStatus::Untried,
                judgement @ (Judgement::Met | Judgement::NotYet) => {
                    AttemptStatus::Playing(judgement)
                }
                against_the_rules => AttemptStatus::Judged(against_the_rules),
            };
        }
        match self.outcome {
            AttemptStatus::Playing(judgement) if step == session.story.last_step() => {
                self.settle(judgement)
            }
            _ => return is_new,
        }
        true
    }

    fn settle(&mut self, judgement: Judgement) {
        self.outcome = AttemptStatus::Judged(judgement);
        if judgement == Judgement::Met {
            self.trial = self.goal.survival_search(&self.attempt);
            if self.trial.is_some() { self.outcome = AttemptStatus::Searching } else { self.win() }
        }
    }

    /// Takes the trial of a design this many events further.
    pub fn search(&mut self, events: u32) {
        let Some(trial) = &mut self.trial else { return };
        trial.advance(events);
        match (self.goal.first_unproven(&trial.report()), trial.is_over()) {
            (Some((_, Verdict::Broken(failure))), _) => {
                self.outcome = AttemptStatus::Beaten(failure.scenario.clone())
            }
            (_, false) => return,
            (Some(_), true) => self.outcome = AttemptStatus::Unproven,
            (None, true) => self.win(),
        }
        self.trial = None;
    }

    fn win(&mut self) {
        self.outcome = AttemptStatus::Judged(Judgement::Met);
        self.winner = Some(self.attempt.clone());
        self.is_done = true;
        self.is_folded = false;
    }

    pub(super) fn faults_used(&self) -> u64 {
        added_faults(&self.given, &self.attempt).into()
    }

    pub(super) fn has_done(&self, step: usize, progress: &LearnerProgress) -> bool {
        (step == self.step && self.is_done)
            || progress.has(&mark(&self.script, &self.script.steps[step]))
    }

    /// A challenge whose solution was looked at earns nothing, and nor does a card.
    pub fn record(&self, progress: &mut LearnerProgress) {
        let script = &self.script;
        if !self.is_done
            || script.kind == "cards"
            || (script.kind == "challenge" && self.saw_solution)
        {
            return;
        }
        progress.add(mark(script, self.lesson_step()));
        if script.steps.iter().all(|lesson_step| progress.has(&mark(script, lesson_step))) {
            progress.add(script.id.clone());
        }
        let used = self.winner.as_ref().map(|winner| added_faults(&self.given, winner).into());
        if self.lesson_step().par.zip(used).is_some_and(|(par, used)| par >= used) {
            progress.add(format!("{}+par", script.id));
        }
    }
}

fn mark(script: &Script, lesson_step: &LessonStep) -> String {
    format!("{}/{}", script.id, lesson_step.id)
}

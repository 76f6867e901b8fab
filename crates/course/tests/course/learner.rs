//! A learner in one step, who asks the worker what the page would ask.

use halfwheel_course::site;
use halfwheel_text::{Lang, Words};
use halfwheel_view::Step;
use halfwheel_view::course::{
    Attempt, AttemptStatus, CarryFaults, Goal, Judge, Lesson, LessonStep, Progress, Resume, Trial,
};
use halfwheel_view::document::Document;
use halfwheel_view::edit::{Apply, Edit};
use halfwheel_view::protocol::{decode, encode};
use halfwheel_worker::Engine;

use crate::course;

/// A lesson as the page reads it from its file.
pub fn baked(id: &str, lang: Lang) -> Lesson {
    decode(&encode(&site::lesson(course(), course().find(id).unwrap(), &Words::built_in(lang))))
}

pub fn document(text: &str) -> Document {
    Document { text: text.into(), ..Document::default() }
}

pub struct Learner {
    pub lesson: Lesson,
    pub index: usize,
    pub attempt: Attempt,
    pub engine: Engine,
}

impl Learner {
    pub fn new(lesson: &str, step: &str) -> Self {
        Self::speaking(Lang::En, lesson, step)
    }

    pub fn speaking(lang: Lang, lesson: &str, step: &str) -> Self {
        let lesson = baked(lesson, lang);
        let index = lesson.step_named(step).unwrap();
        let step = &lesson.steps[index];
        let attempt = Attempt::new(step, step.run.as_ref().unwrap().scenario.clone());
        Self { lesson, index, attempt, engine: Engine::speaking(Words::built_in(lang)) }
    }

    pub fn step(&self) -> &LessonStep {
        &self.lesson.steps[self.index]
    }

    pub fn goal(&self) -> &Goal {
        self.step().goal.as_ref().unwrap()
    }

    /// Goes on to a fix, with the faults that won the break before it.
    pub fn go_on(&mut self) {
        self.index += 1;
        assert!(self.goal().replays_faults);
        let scenario = self.step().run.as_ref().unwrap().scenario.clone();
        let earlier = self.attempt.winner.clone().unwrap();
        let given = self.engine.ask(CarryFaults { scenario, earlier }).unwrap();
        self.attempt = Attempt::new(self.step(), given);
    }

    /// Opens the step afresh with a scenario in the address. Returns whether it is kept.
    pub fn reload(&mut self, scenario: &str) -> bool {
        let own = self.step().run.as_ref().unwrap().scenario.clone();
        let goal = self.goal().written.clone();
        let request = Resume { goal, scenario: own.clone(), attempt: document(scenario) };
        let given = self.engine.ask(request).unwrap();
        let is_kept = given.is_some();
        self.attempt = Attempt::new(self.step(), given.unwrap_or(own));
        is_kept
    }

    /// Returns the given scenario after an edit at a step.
    pub fn edited(&mut self, step: Step, edit: Edit) -> String {
        let document = document(&self.attempt.given);
        self.engine.ask(Apply { document, step, at: None, edit }).unwrap().document.text
    }

    pub fn with_fault(&self, fault: &str) -> String {
        format!("{}\n[[fault]]\n{fault}", self.attempt.given)
    }

    pub fn with_lever(&mut self, typed: &str) -> String {
        let key = self.goal().levers[0].key.clone();
        self.edited(0, Edit::Set { key, entry: 0, typed: typed.into() })
    }

    /// Puts a scenario on the stage, at its first step.
    pub fn show(&mut self, scenario: &str) {
        let goal = self.goal().written.clone();
        let request =
            Judge { goal, given: self.attempt.given.clone(), attempt: document(scenario) };
        self.attempt.assess(scenario.into(), self.engine.ask(request).unwrap());
    }

    /// Plays a scenario to its end, and lets any trial finish.
    pub fn play(&mut self, scenario: &str) {
        self.show(scenario);
        self.attempt.reach_end();
        if self.attempt.status == AttemptStatus::Searching {
            let request = Trial { goal: self.goal().written.clone(), design: scenario.into() };
            self.attempt.end_trial(self.engine.ask(request).unwrap());
        }
    }

    pub fn is_beaten(&self) -> bool {
        !self.attempt.is_done && matches!(self.attempt.status, AttemptStatus::Beaten(_))
    }

    pub fn earned(&self) -> Progress {
        let mut progress = Progress::default();
        self.attempt.record(&self.lesson, self.index, &mut progress);
        progress
    }
}

//! What a learner has done in one step of a lesson. The page holds it, and feeds it the worker's
//! answers.

use super::{
    Assessment, CodeFailure, Judgement, Lesson, LessonKind, LessonStep, LeverPosition, Progress,
    Task, TrialOutcome,
};
use crate::address::Fragment;

/// How the scenario on the stage stands against the step's goal.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum AttemptStatus {
    #[default]
    Untried,
    /// The judgement is held back until the run has been played to its end.
    Playing,
    Judged(Judgement),
    /// A trial of the design, or a check of the code, is under way.
    Searching,
    /// The design passed the run on the stage, but fails in this scenario.
    Beaten(String),
    /// The trial reached a limit.
    Unproven,
    /// The learner's code has been checked, and is wrong.
    Failed(CodeFailure),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attempt {
    /// The scenario that the learner's changes are measured from.
    pub given: String,
    pub status: AttemptStatus,
    pub is_done: bool,
    /// The answer that was chosen last.
    pub chosen: Option<usize>,
    pub hints_shown: usize,
    pub saw_solution: bool,
    /// The last scenario that met the goal. The next step may replay its faults.
    pub winner: Option<String>,
    /// The fewest faults with which the goal was met.
    best: Option<u32>,
    /// The scenario that was judged last, and its assessment.
    judged: Option<(String, Assessment)>,
    /// The code that the status is about.
    checked_code: Option<String>,
}

impl Attempt {
    pub fn new(step: &LessonStep, given: String) -> Self {
        Self { given, is_done: matches!(step.task, Task::Watch | Task::Read), ..Self::default() }
    }

    /// What is kept of the attempt when the learner leaves the step, beside the scenario on the
    /// stage. That is judged afresh.
    pub fn saved(&self) -> Fragment {
        let values = [
            ("done", self.is_done.then(String::new)),
            ("shown", self.saw_solution.then(String::new)),
            ("chosen", self.chosen.map(|answer| answer.to_string())),
            ("hints", Some(self.hints_shown.to_string())),
            ("winner", self.winner.clone()),
        ];
        let given = values.into_iter().filter_map(|(name, value)| Some((name, value?)));
        given.fold(Fragment::default(), |saved, (name, value)| saved.with(name, &value))
    }

    pub fn restore(&mut self, saved: &Fragment) {
        let number = |name| saved.get(name)?.parse().ok();
        self.is_done |= saved.get("done").is_some();
        self.saw_solution = saved.get("shown").is_some();
        self.chosen = number("chosen");
        self.hints_shown = number("hints").unwrap_or(0);
        self.winner = saved.get("winner").map(String::from);
    }

    /// Whether the run must stay unseen, because no answer has been chosen.
    pub fn is_guessing(&self, step: &LessonStep) -> bool {
        step.task == Task::Predict && !self.is_done
    }

    /// A prediction stands, right or wrong. Any other question waits for the right answer.
    pub fn choose(&mut self, step: &LessonStep, answer: usize) {
        if !self.is_done {
            self.is_done = step.task == Task::Predict || step.answers[answer].is_right;
            self.chosen = Some(answer);
        }
    }

    /// Goes back to the step's own scenario, from which the author's solution was made. The
    /// solution is then judged like any other attempt.
    pub fn give_up(&mut self, step: &LessonStep) {
        self.saw_solution = true;
        if let Some(run) = &step.run {
            self.start_from(run.scenario.clone());
        }
    }

    /// Takes the result of a check of this code.
    pub fn end_check(&mut self, code: String, failure: Option<CodeFailure>) {
        self.checked_code = Some(code);
        self.is_done |= failure.is_none();
        self.status = failure.map_or(AttemptStatus::Judged(Judgement::Met), AttemptStatus::Failed);
    }

    /// Whether the status is the verdict on other code than this.
    pub fn is_outdated_by(&self, code: &str) -> bool {
        matches!(self.status, AttemptStatus::Judged(_) | AttemptStatus::Failed(_))
            && self.checked_code.as_deref() != Some(code)
    }

    /// Makes the failure that the trial found the scenario to fix.
    pub fn face_failure(&mut self) {
        if let AttemptStatus::Beaten(failure) = &self.status {
            self.start_from(failure.clone());
        }
    }

    fn start_from(&mut self, given: String) {
        self.given = given;
        self.status = AttemptStatus::Untried;
        self.judged = None;
    }

    /// The scenario that the status is about.
    pub fn judged_scenario(&self) -> Option<&str> {
        Some(&self.judged.as_ref()?.0)
    }

    pub fn added_faults(&self) -> u32 {
        self.judged.as_ref().map_or(0, |(_, assessment)| assessment.added_faults)
    }

    pub fn lever(&self, index: usize) -> Option<LeverPosition> {
        self.judged.as_ref()?.1.levers.get(index).copied()
    }

    /// Takes the worker's assessment of a new scenario. A broken rule is reported at once.
    pub fn assess(&mut self, scenario: String, assessment: Assessment) {
        self.status = match assessment.judgement {
            Judgement::NotYet if assessment.is_unchanged => AttemptStatus::Untried,
            Judgement::Met | Judgement::NotYet => AttemptStatus::Playing,
            against_the_rules => AttemptStatus::Judged(against_the_rules),
        };
        self.judged = Some((scenario, assessment));
    }

    /// Gives the judgement that was waiting for the run's last step.
    pub fn reach_end(&mut self) {
        let (AttemptStatus::Playing, Some((_, assessment))) = (&self.status, &self.judged) else {
            return;
        };
        match assessment.judgement {
            Judgement::Met if assessment.needs_trial => self.status = AttemptStatus::Searching,
            Judgement::Met => self.win(),
            other => self.status = AttemptStatus::Judged(other),
        }
    }

    pub fn end_trial(&mut self, outcome: TrialOutcome) {
        match outcome {
            TrialOutcome::Survived => self.win(),
            TrialOutcome::Beaten(failure) => self.status = AttemptStatus::Beaten(failure),
            TrialOutcome::Unproven => self.status = AttemptStatus::Unproven,
        }
    }

    fn win(&mut self) {
        let used = self.added_faults();
        self.status = AttemptStatus::Judged(Judgement::Met);
        self.winner = self.judged_scenario().map(String::from);
        self.best = Some(self.best.map_or(used, |best| best.min(used)));
        self.is_done = true;
    }

    /// Adds the marks that the attempt has earned. A challenge whose solution was shown earns none,
    /// and nor does a card.
    pub fn record(&self, lesson: &Lesson, step: usize, progress: &mut Progress) {
        let was_given_away = lesson.kind == LessonKind::Challenge && self.saw_solution;
        if !self.is_done || was_given_away || lesson.kind == LessonKind::Cards {
            return;
        }
        progress.add_step(lesson, step);
        let par = lesson.steps[step].goal.as_ref().and_then(|goal| goal.par);
        if par.zip(self.best).is_some_and(|(par, best)| best <= par) {
            progress.add_par(&lesson.id);
        }
    }
}

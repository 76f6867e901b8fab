//! Grades answers to one task, and says why.

use std::sync::Mutex;

use halfwheel_shop::homework::{Grade, Task};
use halfwheel_shop::language::{self, Problem};
use halfwheel_shop::link;
use halfwheel_shop::settings::code::{CODE, refusal_of};
use halfwheel_shop::settings::homework::Assignment;
use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::{Scenario, Value};
use halfwheel_text::{Words, count};
use halfwheel_view::Rich;
use halfwheel_view::address::Fragment;
use halfwheel_view::homework::{self as view, Answer, Verdict, Work};

use crate::{opening, problem, promises, search, wording};

/// Many students find the same fix, and playing a failure leaves an answer as it was.
const MAX_KEPT: usize = 64;

pub struct Grader {
    pub task: Task,
    kept: Mutex<Vec<(Scenario, Grade)>>,
}

impl Grader {
    pub fn new(task: Task) -> Self {
        Self { task, kept: Mutex::default() }
    }

    /// `progress` hears how many runs have been tried.
    pub fn grade(&self, answer: &Answer, words: &Words, progress: &dyn Fn(u64)) -> view::Grade {
        let row = |verdict, reason, shown: Option<&Scenario>| view::Grade {
            source: answer.source.clone(),
            student: answer.student.clone(),
            verdict,
            reason,
            faults: Vec::new(),
            failure: None,
            packed: shown.map(|scenario| link::pack(&language::write(scenario))),
        };
        let scenario = match self.read(&answer.work, words) {
            Ok(scenario) => scenario,
            Err((verdict, reason)) => return row(verdict, reason, None),
        };
        let admitted = match self.task.admit(&scenario) {
            Ok(admitted) => admitted,
            Err(change) => {
                return row(Verdict::NotAllowed, explain(words, &change), Some(&scenario));
            }
        };
        let words = &wording::of(&self.task.given, words);
        let grade = self.grade_once(&admitted, progress);
        let (verdict, reason) = self.tell(&grade, words);
        match grade {
            Grade::Broken(_, failure) => view::Grade {
                faults: search::added_faults(words, &failure),
                failure: Some(language::write(&failure.scenario)),
                ..row(verdict, reason, Some(&failure.scenario))
            },
            _ => row(verdict, reason, Some(&admitted)),
        }
    }

    fn read(&self, work: &Work, words: &Words) -> Result<Scenario, (Verdict, Rich)> {
        let read = |text: &str, variant| Ok(language::read(text)?.with_variant(variant));
        let scenario = match work {
            Work::Unreadable(why) => return Err((Verdict::Unreadable, why.clone())),
            Work::Scenario(text) => read(text, 0),
            Work::Java(_) if self.task.assignment != Assignment::Code => {
                Err(Problem::new("homework.not-code"))
            }
            Work::Java(code) => {
                let scenario = self.task.given.clone().with(&CODE, Value::Text(code.clone()));
                read(&language::write(&scenario), 0)
            }
            Work::Link(address) => {
                let variant = Fragment::parse(address).index("variant").unwrap_or(0) as usize;
                opening::read_link(address).and_then(|document| read(&document.text, variant))
            }
        };
        // Code that does not compile has been read, and is a wrong answer.
        scenario.map_err(|mistake: Problem| {
            let verdict =
                if mistake.code_line.is_some() { Verdict::Fail } else { Verdict::Unreadable };
            (verdict, explain(words, &mistake))
        })
    }

    fn grade_once(&self, admitted: &Scenario, progress: &dyn Fn(u64)) -> Grade {
        let kept = || self.kept.lock().expect("nothing panics while it holds the lock");
        if let Some((_, grade)) = kept().iter().find(|(known, _)| known == admitted) {
            return grade.clone();
        }
        let grade = self.task.grade(admitted, progress);
        let mut kept = kept();
        kept.truncate(MAX_KEPT - 1);
        kept.insert(0, (admitted.clone(), grade.clone()));
        grade
    }

    fn tell(&self, grade: &Grade, words: &Words) -> (Verdict, Rich) {
        let about = |key, promise: &Promise, faults: u32| {
            let (name, harm) = (promises::name(words, *promise), promises::harm(words, *promise));
            words.rich(key, &[("name", &name), ("harm", &harm), ("n", &faults.to_string())])
        };
        let reason = match grade {
            Grade::Survived(runs) => words.rich(
                "homework.survived",
                &[("n", &self.task.faults.to_string()), ("runs", &count(*runs))],
            ),
            Grade::Broke(promise) => about("homework.broke", promise, 0),
            Grade::AgainstTheRules(rule) => {
                let reason = words.rich(&format!("homework.rule.{}", rule.name()), &[]);
                return (Verdict::NotAllowed, reason);
            }
            Grade::NotBroken(Some(promise)) => about("homework.not-broken", promise, 0),
            Grade::NotBroken(None) => words.rich("homework.nothing-broken", &[]),
            Grade::Broken(promise, failure) if failure.faults == 0 => {
                about("homework.broken-anyway", promise, 0)
            }
            Grade::Broken(promise, failure) => about("homework.broken", promise, failure.faults),
            Grade::Dropped(promise) => about("homework.dropped", promise, 0),
            Grade::NotStored(order) => words.rich("homework.not-stored", &[("order", order)]),
            Grade::NotDeducted(order) => words.rich("homework.not-deducted", &[("order", order)]),
            Grade::Refused(mistake) => explain(words, &refusal_of(mistake).into()),
            Grade::Unproven => return (Verdict::Unproven, words.rich("homework.unproven", &[])),
        };
        (if grade.passes() { Verdict::Pass } else { Verdict::Fail }, reason)
    }
}

/// A problem, after the line of the code or of the file that has it.
fn explain(words: &Words, mistake: &Problem) -> Rich {
    let line = mistake.code_line.or(mistake.place.as_ref().map(|place| place.line as u32));
    let place = line.map(|line| words.rich("problem.on-line", &[("line", &line.to_string())]));
    place.unwrap_or_default() + problem::cause(words, mistake)
}

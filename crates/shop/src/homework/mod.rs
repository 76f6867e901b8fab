//! A task that a teacher has set, and the grading of answers to it.
//!
//! An answer is a scenario, of which only what the task leaves to the student is taken. The rest
//! of what is run, and all the bounds of the search, are the task's.

mod admit;
mod grade;

pub use grade::Grade;
use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::fault::{self, FAULTS, line_of_step};
use halfwheel_sim::scenario::{Entry, Scenario, Spec};

use crate::assembly::world;
use crate::language::{Problem, find_name};
use crate::settings::code::{self, CALLS, CODE};
use crate::settings::common::{FORMAT, KIND, SETTLE, UNTIL};
use crate::settings::figure::FROM;
use crate::settings::homework::{self, Assignment};
use crate::settings::part;
use crate::settings::shop::{BROKER, PUBLISH};

pub struct Task {
    pub assignment: Assignment,
    /// The task as it is handed out: with its rules, and with nothing that gives an answer away.
    pub handout: Scenario,
    /// What the student starts from.
    pub given: Scenario,
    /// How many faults a break may take, or a design must survive.
    pub faults: u32,
    /// The promises to keep, or to break. With none, a break of any will do.
    pub promises: Vec<Promise>,
    /// The settings that the student may change.
    pub settings: Vec<&'static Spec>,
}

impl Task {
    /// Reads the task in a scenario that has no variants.
    pub fn read(scenario: &Scenario) -> Result<Self, Problem> {
        let assignment = scenario.get(&homework::DO);
        if assignment == Assignment::None {
            return Err(Problem::new("homework.not-a-task"));
        }
        let handout = handout(scenario, assignment);
        let mut given = handout.clone();
        for spec in part::settings().filter(|spec| spec.table() == homework::DO.spec.table()) {
            given.keys.unset(spec);
        }
        let task = Self {
            assignment,
            faults: handout.get(&homework::FAULTS),
            promises: promises(&handout, assignment)?,
            settings: settings(&handout, assignment)?,
            handout,
            given,
        };
        task.check_code()?;
        Ok(task)
    }

    fn check_code(&self) -> Result<(), Problem> {
        if self.assignment != Assignment::Code {
            return Ok(());
        }
        let code = code::own(&self.given).filter(|code| code.own_entries().next().is_some());
        let code = code.ok_or_else(|| Problem::new("homework.needs-code"))?;
        // A student could make it return true.
        match code.guarantees().next() {
            Some(own) => Err(Problem::new("homework.own-guarantee").quoting("name", &own.method)),
            None => Ok(()),
        }
    }
}

/// The faults in a task to break something are the teacher's own answer, and a fault on a line
/// would mean nothing in the student's code. A figure's span of time would leave runs unjudged.
fn handout(scenario: &Scenario, assignment: Assignment) -> Scenario {
    let mut handout = scenario.clone();
    handout.keys.unset(&FROM.spec);
    handout.keys.unset(&UNTIL.spec);
    let is_on_a_line = |entry: &Entry| {
        let steps = [&fault::STEP, &fault::AFTER].map(|key| scenario.get_in(entry, key));
        steps.iter().flatten().any(|step| line_of_step(step).is_some())
    };
    handout.entries_mut(&FAULTS).retain(|entry| match assignment {
        Assignment::Break => false,
        Assignment::Code => !is_on_a_line(entry),
        _ => true,
    });
    handout
}

/// The promises that a scenario makes.
pub fn promises_made(scenario: &Scenario) -> Vec<Promise> {
    world(scenario).promises()
}

fn promises(scenario: &Scenario, assignment: Assignment) -> Result<Vec<Promise>, Problem> {
    let made = promises_made(scenario);
    if made.is_empty() {
        return Err(Problem::new("homework.no-guarantees"));
    }
    let named = scenario.get(&homework::GUARANTEES);
    if named.is_empty() && assignment != Assignment::Break {
        return Ok(made);
    }
    let names: Vec<_> = made.iter().map(|promise| promise.name()).collect();
    named
        .iter()
        .map(|name| Ok(made[find_name(homework::GUARANTEES.spec.key, name, &names)?]))
        .collect()
}

/// Whether a task can leave a setting to the student. The others say how a run is judged or shown.
pub fn can_be_left_open(spec: &Spec) -> bool {
    let fixed = [&FORMAT.spec, &KIND.spec, &UNTIL.spec, &SETTLE.spec, &CODE.spec, &CALLS.spec];
    !(is_about_judging(spec)
        || part::is_cosmetic(spec)
        || fixed.iter().any(|known| known.key == spec.key)
        || part::lists().any(|list| list.name == spec.table()))
}

fn is_about_judging(spec: &Spec) -> bool {
    ["search", homework::DO.spec.table()].contains(&spec.table())
}

fn settings(scenario: &Scenario, assignment: Assignment) -> Result<Vec<&'static Spec>, Problem> {
    if assignment != Assignment::Fix {
        return Ok(Vec::new());
    }
    let mut named = scenario.get(&homework::SETTINGS);
    if named.is_empty() {
        return Err(Problem::new("homework.needs-settings"));
    }
    let open: Vec<_> = part::settings().filter(|spec| can_be_left_open(spec)).collect();
    let keys: Vec<_> = open.iter().map(|spec| spec.key).collect();
    for name in &mut named {
        *name = keys[find_name(homework::SETTINGS.spec.key, name, &keys)?].into();
    }
    // Some designs need a broker of their own.
    if named.iter().any(|name| name == PUBLISH.spec.key) {
        named.push(BROKER.spec.key.into());
    }
    Ok(open.into_iter().filter(|spec| named.iter().any(|name| name == spec.key)).collect())
}

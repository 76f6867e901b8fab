//! The form in which a teacher makes a task of a scenario, and a trial of that task.

use halfwheel_shop::homework::{Grade, Task, can_be_left_open, promises_made};
use halfwheel_shop::language::same_name;
use halfwheel_shop::settings::code::has_code;
use halfwheel_shop::settings::common::TITLE;
use halfwheel_shop::settings::homework::{Assignment, DO, FAULTS, GUARANTEES, SETTINGS, TEXT};
use halfwheel_shop::settings::shop::is_shop;
use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::{Scenario, Spec};
use halfwheel_text::Words;
use halfwheel_view::Rich;
use halfwheel_view::homework::{Choice, HomeworkForm};

use super::{handout, shown_assignment};
use crate::form::{field, is_main, keys_in_use};
use crate::{problem, promises};

/// The code that a student can start from, by the end of its text key.
const STARTERS: [(&str, &str); 3] = [
    ("consumer", "public void onMessage(Order order) {\n    // TODO\n}\n"),
    (
        "check",
        "public LocalTransactionState checkLocalTransaction(MessageExt msg) {\n    // TODO\n    return LocalTransactionState.UNKNOW;\n}\n",
    ),
    ("create", "public void createOrder(Order order) {\n    // TODO\n}\n"),
];

pub fn form(scenario: &Scenario, words: &Words) -> HomeworkForm {
    let assignment = scenario.get(&DO);
    let has = |names: &[String], name: &str| names.iter().any(|known| same_name(known, name));
    let named = scenario.get(&GUARANTEES);
    let guarantee = |promise: Promise| Choice {
        value: promise.name().into(),
        label: promises::name(words, promise),
        is_chosen: has(&named, promise.name())
            || (named.is_empty() && assignment != Assignment::Break),
        is_rare: false,
    };
    let open = scenario.get(&SETTINGS);
    let setting = |spec: &Spec| Choice {
        value: spec.key.into(),
        label: field(words, scenario, &scenario.keys, spec, 0).label,
        is_chosen: has(&open, spec.key),
        is_rare: !is_main(spec, scenario, scenario),
    };
    let specs = keys_in_use(scenario)
        .filter(|spec| assignment == Assignment::Fix && can_be_left_open(spec));
    let lacks_code = assignment == Assignment::Code && is_shop(scenario) && !has_code(scenario);
    let starter = |(name, code): &(&str, &str)| {
        (words.get(&format!("homework.starter.{name}")), String::from(*code))
    };
    HomeworkForm {
        assignment: shown_assignment(assignment),
        fields: [&TITLE.spec, &FAULTS.spec]
            .map(|spec| field(words, scenario, &scenario.keys, spec, 0))
            .into(),
        text: scenario.get(&TEXT).or_other(words.lang as usize).into(),
        guarantees: promises_made(scenario).into_iter().map(guarantee).collect(),
        settings: specs.map(setting).collect(),
        starters: STARTERS.iter().filter(|_| lacks_code).map(starter).collect(),
        handout: Task::read(scenario)
            .map(|task| handout(&task))
            .map_err(|lack| problem::cause(words, &lack)),
    }
}

/// Says that a task needs work, or else why it may not be worth setting.
pub fn try_task(task: &Task, words: &Words, progress: &dyn Fn(u64)) -> Result<Rich, Rich> {
    let say = |key| words.rich(key, &[]);
    match (task.grade(&task.given, progress), task.assignment) {
        (grade, _) if grade.passes() => Err(say("homework.trial.passes")),
        (Grade::Unproven, _) => Err(say("homework.trial.unproven")),
        (_, Assignment::Break) => match task.find_break(progress) {
            Some(failure) => {
                Ok(words.rich("homework.trial.breakable", &[("n", &failure.faults.to_string())]))
            }
            None => Err(say("homework.trial.unbreakable")),
        },
        _ => Ok(say("homework.trial.fails")),
    }
}

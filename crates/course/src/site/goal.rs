//! What a step lets the learner do, as the page shows and enforces it.

use halfwheel_shop::goal::{Goal, Lever};
use halfwheel_shop::{language, search};
use halfwheel_sim::scenario::fault::FaultKind;
use halfwheel_sim::scenario::{Scenario, Shape, Value};
use halfwheel_sim::time::Millis;
use halfwheel_story::frame::offers::offered_kind;
use halfwheel_text::Words;
use halfwheel_view::course::{self as view, Allowed, LeverChoice};

use crate::ResolvedStep;

pub fn goal(step: &ResolvedStep, words: &Words) -> Option<view::Goal> {
    let of_code = Goal { survives: step.plan.survives.max(1), ..Goal::default() };
    let goal = step.goal.as_ref().or(step.exercise.as_ref().map(|_| &of_code))?;
    let words = &halfwheel_story::wording::of(step.scenario.as_ref()?, words);
    Some(view::Goal {
        written: goal.write(),
        rules: rules(goal, step.scenario.as_ref()?, step.par, words),
        levers: goal.levers.iter().map(|each| lever(each, words)).collect(),
        solution: language::write(step.solution.as_ref()?),
        par: step.par,
        replays_faults: step.replays_faults,
        exercise: step.exercise.clone(),
    })
}

/// A question's answer is about its own run, so that must stay as it is. A step that asks nothing
/// allows any fault.
pub fn allowed(step: &ResolvedStep, scenario: &Scenario) -> Allowed {
    let is_free = !step.task.has_goal() && !step.task.is_question();
    let goal = step.goal.as_ref();
    let kinds = match goal {
        _ if is_free => FaultKind::ALL.to_vec(),
        Some(Goal { faults: 1.., .. }) => search::bounds(scenario, 0).kinds,
        _ => Vec::new(),
    };
    let may_add = |list| goal.is_some_and(|goal| goal.may_add.iter().any(|name| name == list));
    Allowed {
        faults: kinds.into_iter().map(offered_kind).collect(),
        orders: may_add("order"),
        tasks: may_add("task"),
        calls: may_add("call"),
        actions: is_free || may_add("action"),
    }
}

fn longest_fault(scenario: &Scenario) -> Millis {
    search::bounds(scenario, 0).longest()
}

fn rules(goal: &Goal, scenario: &Scenario, par: Option<u32>, words: &Words) -> String {
    let longest = words.duration(longest_fault(scenario) as i64);
    let counts = [("faults", goal.faults), ("survives", goal.survives), ("par", par.unwrap_or(0))];
    let rule = |(name, count): (&str, u32)| {
        let key = format!("lesson.rule.{name}");
        words.fill(&key, &[("count", &count.to_string()), ("longest", &longest)])
    };
    let rules: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 0).map(rule).collect();
    rules.join(words.lang.pick(" ", ""))
}

fn lever(lever: &Lever, words: &Words) -> view::Lever {
    let key = lever.spec.key;
    let choice = |(position, value): (usize, &Value)| {
        let typed = lever.word(position);
        let label = match (value, lever.spec.shape) {
            (Value::Duration(millis), _) => words.duration(*millis),
            (_, Shape::Flag) => words.get(&format!("lesson.{typed}")),
            (_, Shape::Choice(_)) => words.get(&format!("choice.{key}.{typed}")),
            _ => typed.clone(),
        };
        LeverChoice { label, typed }
    };
    view::Lever {
        key: key.into(),
        name: words.rich(&format!("setting.{key}.label"), &[]),
        choices: lever.values.iter().enumerate().map(choice).collect(),
    }
}

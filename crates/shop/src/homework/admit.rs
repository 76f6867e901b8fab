//! Takes from an answer what the task leaves to the student, and refuses any other change.

use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::scenario::{List, Scenario, Spec};

use super::{Task, is_about_judging};
use crate::language::Problem;
use crate::settings::code::{self, CALLS, CODE};
use crate::settings::common::{FORMAT, UNTIL};
use crate::settings::consumer::CONSUMERS;
use crate::settings::database::DATABASE;
use crate::settings::homework::Assignment;
use crate::settings::part;
use crate::settings::shop::BROKER;

impl Task {
    /// The scenario that stands for an answer: the given one, with the student's part in it.
    pub fn admit(&self, answer: &Scenario) -> Result<Scenario, Problem> {
        let mut admitted = self.given.clone();
        let mut open = self.settings.clone();
        match self.assignment {
            Assignment::Code => open.push(&CODE.spec),
            Assignment::Break => *admitted.entries_mut(&FAULTS) = answer.entries(&FAULTS).into(),
            _ => {}
        }
        for spec in open {
            admitted.keys.assign(spec, answer.keys.given(spec).cloned());
        }
        if answer.get(&CALLS).iter().any(|call| !self.given.get(&CALLS).contains(call)) {
            return Err(Problem::new("homework.own-calls"));
        }
        let is_changed = |(spec, value): &(&Spec, _)| {
            !is_ignored(spec) && admitted.value_in(&admitted.keys, spec).as_ref() != Some(*value)
        };
        if let Some((spec, _)) = answer.keys.iter().find(is_changed) {
            return Err(changed(spec.key));
        }
        let is_changed = |list: &&List| {
            let entries = answer.entries(list);
            self.is_fixed(list) && !entries.is_empty() && entries != admitted.entries(list)
        };
        if let Some(list) = part::lists().find(is_changed) {
            return Err(changed(list.name));
        }
        part::check(&admitted)?;
        if self.assignment == Assignment::Code {
            self.check_entry_points(&admitted)?;
        }
        Ok(admitted)
    }

    /// A student who fixes a design tries it with orders and faults of their own, and those are
    /// left out. To break one, nothing but faults may be added.
    fn is_fixed(&self, list: &List) -> bool {
        match self.assignment {
            Assignment::Break => {
                !part::settings().any(|spec| spec.table() == list.name && is_ignored(spec))
            }
            _ => list.name == CONSUMERS.name,
        }
    }

    /// The built-in code runs in place of an entry point that is missing, and the defaults follow
    /// the code. Neither may do the student's work.
    fn check_entry_points(&self, admitted: &Scenario) -> Result<(), Problem> {
        let given = code::own(&self.given).expect("a task to write code has code");
        let answer = code::own(admitted);
        let written =
            || answer.iter().flat_map(|code| code.own_entries().map(move |entry| (code, entry)));
        let mut services = Vec::new();
        for wanted in given.own_entries() {
            let service = given.service_of(wanted, &self.given);
            services.push(service);
            if !written().any(|(code, entry)| {
                entry.kind.is_like(&wanted.kind) && code.service_of(entry, admitted) == service
            }) {
                return Err(Problem::new("homework.lacks-method").quoting("name", &wanted.method));
            }
        }
        if let Some((_, stray)) =
            written().find(|(code, entry)| !services.contains(&code.service_of(entry, admitted)))
        {
            return Err(Problem::new("homework.stray-method").quoting("name", &stray.method));
        }
        let has_followed = |spec: &&Spec| {
            admitted.value_in(&admitted.keys, spec) != self.given.value_in(&self.given.keys, spec)
        };
        match [&BROKER.spec, &DATABASE.spec].into_iter().find(has_followed) {
            Some(spec) => Err(changed(spec.key)),
            None => Ok(()),
        }
    }
}

/// An answer may say anything of these. The task's values are used.
fn is_ignored(spec: &Spec) -> bool {
    is_about_judging(spec)
        || part::is_cosmetic(spec)
        || [FORMAT.spec.key, UNTIL.spec.key, CALLS.spec.key].contains(&spec.key)
}

fn changed(key: &'static str) -> Problem {
    Problem::new("homework.changed").with("key", key)
}

//! Writes a change of the reader's code into the text, with all that has to change along with it.

use halfwheel_shop::compiled;
use halfwheel_shop::language::{self, Problem};
use halfwheel_shop::settings::code::CODE;
use halfwheel_shop::settings::part;
use halfwheel_shop::settings::stock::{DEDUPE, Dedupe};
use halfwheel_sim::scenario::fault::{line_of_step, step_of_line};
use halfwheel_sim::scenario::{Scenario, Value};
use halfwheel_spring::built_in::File;
use halfwheel_view::source::{SourceChange, WriteSource};

use super::lines;
use crate::patch::{Draft, Reading};

pub fn write(query: &WriteSource) -> Result<String, Problem> {
    let mut draft = Draft::new(&query.document.text, query.document.variant);
    let old = draft.get(&CODE.spec).ok_or_else(|| Problem::new("source.not-toml"))?;
    let changed = match &query.change {
        SourceChange::Replace(code) => replace(&mut draft, query, old, code),
        SourceChange::TakeOver(name) => {
            let file = File::named(name).ok_or_else(|| Problem::new("problem.stale-edit"))?;
            let before = old.as_deref().unwrap_or_default().trim_end();
            let separator = if before.is_empty() { "" } else { "\n\n" };
            let code = format!("{before}{separator}{}", file.text());
            replace(&mut draft, query, old, &code)
        }
        SourceChange::Read { call, reading } => draft.set_call(&Reading {
            call: call.clone(),
            reading: reading.clone(),
            is_proposed: false,
        }),
    };
    changed.ok_or_else(|| Problem::new("problem.not-rewritten"))?;
    Ok(draft.text)
}

fn replace(draft: &mut Draft, query: &WriteSource, old: Option<String>, code: &str) -> Option<()> {
    let variant = query.document.variant;
    let Some(old) = old else {
        keep_database(draft, variant)?;
        return replace(draft, query, Some(String::new()), code);
    };
    draft.set(&CODE.spec, &Value::Text(code.into()))?;
    let is_only_code = !draft.has_other_code();
    if is_only_code {
        draft.rename_steps(&|step| match line_of_step(step) {
            Some(line) => lines::follow(&old, code, line).map(step_of_line),
            None => Some(step.into()),
        })?;
    }
    read_calls(draft, code, is_only_code)?;
    if query.has_safe_consumer && is_only_code {
        make_consumer_safe(draft, variant)?;
    }
    Some(())
}

fn scenario_of(draft: &Draft, variant: u32) -> Option<Scenario> {
    Some(language::read(&draft.text).ok()?.with_variant(variant as usize))
}

/// Code changes the default database, and the first edit should change nothing but the code.
fn keep_database(draft: &mut Draft, variant: u32) -> Option<()> {
    let spec = part::settings().find(|spec| spec.key == "database")?;
    let in_force = scenario_of(draft, variant).and_then(|scenario| spec.default(&scenario));
    match (draft.get(spec)?, in_force) {
        (None, Some(database)) => draft.set(spec, &database),
        _ => Some(()),
    }
}

/// Gives each unknown call the reading that the compiler proposes.
///
/// A proposal goes once it is not needed, since a line of `[calls]` also overrides a method that the
/// reader has defined meanwhile. Proposals depend on each other, so all are made afresh when a call
/// comes or goes. A reading that the reader chose stays.
fn read_calls(draft: &mut Draft, code: &str, may_remove: bool) -> Option<()> {
    let given = draft.calls()?.into_iter();
    let (old, chosen): (Vec<_>, Vec<_>) = given.partition(|given| given.is_proposed && may_remove);
    let chosen: Vec<_> = chosen.iter().map(Reading::pair).collect();
    let Some(compilation) = compiled::get(code, &chosen) else { return Some(()) };
    let unread = compilation.foreign_calls.iter().filter(|call| call.is_proposal);
    let new: Vec<_> = unread
        .map(|call| Reading {
            call: call.name.clone(),
            reading: call.reading.clone(),
            is_proposed: true,
        })
        .collect();
    let lacks =
        |readings: &[Reading], one: &Reading| readings.iter().all(|known| known.call != one.call);
    // A syntax error hides every call.
    let has_all = compilation.unit.is_ok() || !compilation.foreign_calls.is_empty();
    let gone: Vec<_> = old.iter().filter(|one| has_all && lacks(&new, one)).collect();
    if gone.is_empty() && !new.iter().any(|one| lacks(&old, one)) {
        return Some(());
    }
    for one in gone {
        draft.remove_call(&one.call)?;
    }
    new.iter().try_for_each(|one| draft.set_call(one))
}

/// Has the built-in consumer deduplicate while it is in use. Otherwise the key would get a warning.
fn make_consumer_safe(draft: &mut Draft, variant: u32) -> Option<()> {
    let Some(scenario) = scenario_of(draft, variant) else { return Some(()) };
    let is_in_use = DEDUPE.spec.applies_in(&scenario, &scenario.keys);
    let safe = Value::from(Dedupe::UniqueKey);
    match scenario.keys.given(&DEDUPE.spec) {
        None if is_in_use => draft.set(&DEDUPE.spec, &safe),
        Some(given) if !is_in_use && *given == safe => draft.unset(&DEDUPE.spec),
        _ => Some(()),
    }
}

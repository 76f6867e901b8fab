//! Finds the fewest changes to other keys that would make an idle key apply.
//!
//! It tries values from the table of settings against the key's own condition, so a new setting
//! needs no text of its own for this, and what is suggested cannot disagree with the condition.

use halfwheel_sim::scenario::{Entry, List, Scenario, Shape, Spec, Value};
use halfwheel_sim::time::MINUTE;

use crate::settings::common::KIND;
use crate::settings::part;

/// The longest remedy that is looked for. `rabbitmq.persistent` in a timers scenario needs `kind`,
/// `broker` and `rabbitmq.queue_type`.
const MAX_CHANGES: usize = 3;
const MAX_REMEDIES: usize = 3;

/// A key, and the values of which it needs any one. For a number or a duration they are only
/// examples.
#[derive(Clone)]
pub struct Change {
    pub spec: &'static Spec,
    pub values: Vec<Value>,
}

/// Changes that are needed together.
pub type Remedy = Vec<Change>;

/// The remedies for an idle key, of which any one is enough. `entry` holds the key if the key
/// belongs to a list.
pub(super) fn remedies(
    scenario: &Scenario,
    idle: &'static Spec,
    entry: Option<&Entry>,
) -> Vec<Remedy> {
    // The other entries are left out, so that a candidate costs the same in a file of any size.
    let list = part::lists().find(|list| list.name == idle.table());
    let mut candidate = Candidate { scenario: Scenario::default(), idle, list };
    candidate.scenario.keys = scenario.keys.clone();
    if let Some((list, entry)) = candidate.list.zip(entry) {
        candidate.scenario.entries_mut(list).push(entry.clone());
    }
    // Another `kind` is another scenario altogether, so it is the last resort.
    let keys: Vec<_> = part::settings().filter(|spec| candidate.may_change(spec)).collect();
    let without_kind: Vec<_> =
        keys.iter().copied().filter(|spec| spec.key != KIND.spec.key).collect();
    let found = candidate.shortest(&without_kind);
    if !found.is_empty() {
        return found;
    }
    candidate.shortest(&keys)
}

/// A scenario with some changes made.
#[derive(Clone)]
struct Candidate {
    /// The changed scenario. It has at most one entry: that of the idle key.
    scenario: Scenario,
    idle: &'static Spec,
    list: Option<&'static List>,
}

impl Candidate {
    fn entry(&self) -> Option<&Entry> {
        self.scenario.entries(self.list?).first()
    }

    fn may_change(&self, spec: &Spec) -> bool {
        let is_in_list = part::lists().any(|list| list.name == spec.table());
        spec.key != self.idle.key
            && (!is_in_list || (spec.table() == self.idle.table() && self.entry().is_some()))
    }

    /// Whether a key is at the top level or in the idle key's own table.
    fn is_related(&self, spec: &Spec) -> bool {
        spec.table().is_empty() || spec.table() == self.idle.table()
    }

    fn entry_holding(&self, spec: &Spec) -> &Entry {
        self.entry().filter(|_| spec.table() == self.idle.table()).unwrap_or(&self.scenario.keys)
    }

    fn applies(&self, spec: &Spec) -> bool {
        spec.applies_in(&self.scenario, self.entry_holding(spec))
    }

    fn with(&self, spec: &'static Spec, value: &Value) -> Self {
        let mut changed = self.clone();
        match self.list.filter(|list| list.name == spec.table()) {
            Some(list) => changed.scenario.entries_mut(list)[0].set(spec, value.clone()),
            None => changed.scenario.keys.set(spec, value.clone()),
        }
        changed
    }

    /// The values worth trying for a key. A key that is itself idle has none.
    fn other_values(&self, spec: &Spec) -> Vec<Value> {
        if !self.applies(spec) {
            return Vec::new();
        }
        let minute = Value::Duration(MINUTE as i64);
        let in_force = self.scenario.value_in(self.entry_holding(spec), spec);
        let mut values = match spec.shape {
            Shape::Flag => vec![Value::Flag(true), Value::Flag(false)],
            Shape::Choice(names) => (0..names.len() as u8).map(Value::Choice).collect(),
            Shape::Number { min, max } => vec![Value::Number(2.clamp(min, max))],
            Shape::Duration { .. } if in_force.is_none() => vec![minute],
            Shape::List(Shape::Duration { .. }) => vec![Value::List(vec![minute])],
            _ => Vec::new(),
        };
        values.retain(|value| Some(value) != in_force.as_ref());
        values
    }

    fn shortest(&self, keys: &[&'static Spec]) -> Vec<Remedy> {
        let mut attempts = (1..=MAX_CHANGES).map(|changes| self.search(keys, changes));
        attempts.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// Remedies of this many changes. Only a single change comes with its alternatives, which keeps
    /// a warning short.
    fn search(&self, keys: &[&'static Spec], changes: usize) -> Vec<Remedy> {
        if changes == 1 {
            return keys
                .iter()
                .filter_map(|spec| self.last_change(spec))
                .take(MAX_REMEDIES)
                .collect();
        }
        // Only related keys lead to others. Trying every key at every level would take seconds.
        for &spec in keys.iter().filter(|spec| self.is_related(spec)) {
            let rest: Vec<_> = keys.iter().copied().filter(|other| other.key != spec.key).collect();
            for value in self.other_values(spec) {
                if let Some(mut remedy) =
                    self.with(spec, &value).search(&rest, changes - 1).into_iter().next()
                {
                    remedy.insert(0, Change { spec, values: vec![value] });
                    return vec![remedy];
                }
            }
        }
        Vec::new()
    }

    /// The values of one key with which the idle key applies, and the scenario can run.
    fn last_change(&self, spec: &'static Spec) -> Option<Remedy> {
        let mut values = self.other_values(spec);
        values.retain(|value| self.with(spec, value).applies(self.idle));
        let first = values.first()?.clone();
        values.retain(|value| self.with(spec, value).is_solved());
        if !values.is_empty() {
            return Some(vec![Change { spec, values }]);
        }
        let partner = self.with(spec, &first).partner_of(spec)?;
        Some(vec![Change { spec, values: vec![first] }, partner])
    }

    /// The change at the top level that a refused pairing needs: another broker may need another
    /// `publish`.
    fn partner_of(&self, changed: &Spec) -> Option<Change> {
        let is_eligible = |spec: &&Spec| {
            spec.table().is_empty() && ![changed.key, self.idle.key].contains(&spec.key)
        };
        part::settings().filter(is_eligible).filter(|spec| spec.key != KIND.spec.key).find_map(
            |spec| {
                let mut values = self.other_values(spec);
                values.retain(|value| self.with(spec, value).is_solved());
                (!values.is_empty()).then_some(Change { spec, values })
            },
        )
    }

    fn is_solved(&self) -> bool {
        self.applies(self.idle) && part::check(&self.scenario).is_ok()
    }
}

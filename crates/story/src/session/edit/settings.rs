//! The edit that changes one key.

use halfwheel_shop::language::{Problem, parse_value};
use halfwheel_shop::settings::part;
use halfwheel_shop::settings::shop::{BROKER, PUBLISH};
use halfwheel_sim::scenario::variant::{NAME, VARIANTS};
use halfwheel_sim::scenario::{Entry, Scenario, Shape, Spec, Value, write_value};

use super::{Edited, SeekTarget};
use crate::Session;

impl Session {
    /// Sets a key from a form, or with nothing typed unsets it. `entry` says which, for a key of a
    /// list.
    pub fn set(&self, spec: &'static Spec, entry: usize, typed: &str) -> Edited {
        let value = match typed.trim() {
            "" => None,
            typed => Some(parse_value(spec, typed)?),
        };
        let Some(list) = part::lists().find(|list| list.name == spec.table()) else {
            return self.set_outside_lists(spec, value);
        };
        let mut scenario = self.explicit(list);
        let entry = scenario.entries_mut(list).get_mut(entry);
        entry.ok_or_else(|| Problem::new("problem.stale-edit"))?.assign(spec, value);
        self.rewrite(&scenario, SeekTarget::Start)
    }

    /// Sets a key that holds a list of texts, or with none unsets it.
    pub fn set_list(&self, spec: &'static Spec, items: &[String]) -> Edited {
        let texts = items.iter().cloned().map(Value::Text).collect();
        self.set_outside_lists(spec, (!items.is_empty()).then_some(Value::List(texts)))
    }

    /// A key in which variants differ changes for the variant on screen. Any other changes for all,
    /// unless another variant cannot run that way.
    fn set_outside_lists(&self, spec: &'static Spec, value: Option<Value>) -> Edited {
        let variants = self.written.entries(&VARIANTS);
        let is_given = |variant: &Entry| variant.given(spec).is_some();
        let own = variants.get(self.sides[0].variant);
        let belongs_to_variant = match value {
            Some(_) => variants.iter().any(is_given),
            None => own.is_some_and(is_given),
        };
        let first = self.try_setting(spec, value.clone(), belongs_to_variant);
        if first.is_ok() || belongs_to_variant || own.is_none() || value.is_none() {
            return first;
        }
        self.try_setting(spec, value, true).or(first)
    }

    fn try_setting(&self, spec: &'static Spec, value: Option<Value>, in_variant: bool) -> Edited {
        let index = self.sides[0].variant;
        let mut scenario = self.written.clone();
        let variant = in_variant.then_some(index);
        home(&mut scenario, variant).assign(spec, value);
        if spec.key == PUBLISH.spec.key && part::check(&scenario.with_variant(index)).is_err() {
            bring_broker(&mut scenario, variant);
        }
        if in_variant {
            self.rename_variant(&mut scenario, index);
        }
        self.rewrite(&scenario, SeekTarget::Start)
    }

    /// Names a variant after its values, if one in which the variants differ has changed.
    fn rename_variant(&self, scenario: &mut Scenario, index: usize) {
        let variants = self.written.entries(&VARIANTS);
        let before = self.written.with_variant(index);
        let after = scenario.with_variant(index);
        let value = |of: &Scenario, spec| of.value_in(&of.keys, spec);
        let has_changed = |spec| value(&before, spec) != value(&after, spec);
        let differ_in = |spec: &&Spec| {
            spec.key != NAME.spec.key
                && variants.iter().any(|variant| variant.given(spec).is_some())
        };
        let mut telling: Vec<_> = part::settings().filter(differ_in).collect();
        if !telling.iter().any(|spec| has_changed(spec)) {
            return;
        }
        telling.retain(|spec| has_changed(spec) || variants[index].given(spec).is_some());
        let values = telling.iter().map(|spec| describe(spec, value(&after, spec)));
        let mut name = values.collect::<Vec<_>>().join(", ");
        let mut others = scenario.variants();
        others.remove(index);
        while others.contains(&name) {
            name.push('′');
        }
        scenario.entries_mut(&VARIANTS)[index].set(&NAME.spec, Value::Text(name));
    }
}

fn home(scenario: &mut Scenario, variant: Option<usize>) -> &mut Entry {
    match variant {
        Some(index) => &mut scenario.entries_mut(&VARIANTS)[index],
        None => &mut scenario.keys,
    }
}

/// Gives a design the broker that it has by default.
fn bring_broker(scenario: &mut Scenario, variant: Option<usize>) {
    let inherits = variant.filter(|_| scenario.keys.given(&BROKER.spec).is_some());
    let default = inherits.and_then(|index| BROKER.spec.default(&scenario.with_variant(index)));
    home(scenario, variant).assign(&BROKER.spec, default);
}

/// A choice speaks for itself, and any other value needs its key.
fn describe(spec: &Spec, value: Option<Value>) -> String {
    let written = value.map_or_else(|| "–".into(), |value| write_value(spec.shape, &value));
    let bare = written.trim_matches('"');
    match spec.shape {
        Shape::Choice(_) => bare.into(),
        _ => format!("{} = {bare}", spec.name()),
    }
}

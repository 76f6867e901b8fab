//! A setting that a learner may change, and the values on offer.

use halfwheel_sim::scenario::{List, Scenario, Spec, Value, write_value};

use crate::language::parse_value;
use crate::settings::part;

/// A setting and the values on offer for it. The key of a list, such as `order.takes`, stands for
/// that key of the list's last entry.
#[derive(Clone)]
pub struct Lever {
    pub spec: &'static Spec,
    pub values: Vec<Value>,
}

impl Lever {
    /// Parses `key=value,value`. `None` if the key is unknown, or does not take one of the values.
    pub fn read(written: &str) -> Option<Self> {
        let (key, words) = written.split_once('=')?;
        let spec = part::settings().find(|spec| spec.key == key)?;
        let values = words.split(',').map(|word| parse_value(spec, word).ok());
        Some(Self { spec, values: values.collect::<Option<_>>()? })
    }

    pub fn write(&self) -> String {
        let words: Vec<String> =
            (0..self.values.len()).map(|position| self.word(position)).collect();
        format!("{}={}", self.spec.key, words.join(","))
    }

    pub fn word(&self, position: usize) -> String {
        write_value(self.spec.shape, &self.values[position]).trim_matches('"').into()
    }

    /// Which of the values is in force.
    pub fn position(&self, scenario: &Scenario) -> Option<usize> {
        let entry =
            self.list().map_or(Some(&scenario.keys), |list| scenario.entries(list).last())?;
        let in_force = scenario.value_in(entry, self.spec)?;
        self.values.iter().position(|value| *value == in_force)
    }

    pub fn pull(&self, scenario: &mut Scenario, position: usize) {
        let entry = match self.list() {
            Some(list) => scenario.entries_mut(list).last_mut(),
            None => Some(&mut scenario.keys),
        };
        if let Some((entry, value)) = entry.zip(self.values.get(position)) {
            entry.set(self.spec, value.clone());
        }
    }

    /// The index of the entry that the lever changes, if its key belongs to a list.
    pub fn entry(&self, scenario: &Scenario) -> usize {
        self.list().map_or(0, |list| scenario.entries(list).len().saturating_sub(1))
    }

    fn list(&self) -> Option<&'static List> {
        part::lists().find(|list| list.name == self.spec.table())
    }
}

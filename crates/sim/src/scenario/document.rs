//! A scenario as data: the keys that were given, and the entries of its lists.

use super::{FromValue, Setting, Spec, Value};

/// The keys given at the top level and in tables, or in one entry of a list.
#[derive(Clone, Default)]
pub struct Entry {
    given: Vec<(&'static Spec, Value)>,
}

impl Entry {
    pub fn given(&self, spec: &Spec) -> Option<&Value> {
        self.given.iter().find(|(known, _)| std::ptr::eq(*known, spec)).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static Spec, &Value)> {
        self.given.iter().map(|(spec, value)| (*spec, value))
    }

    pub fn set(&mut self, spec: &'static Spec, value: Value) {
        self.unset(spec);
        self.given.push((spec, value));
    }

    pub fn assign(&mut self, spec: &'static Spec, value: Option<Value>) {
        match value {
            Some(value) => self.set(spec, value),
            None => self.unset(spec),
        }
    }

    pub fn unset(&mut self, spec: &Spec) {
        self.given.retain(|(known, _)| !std::ptr::eq(*known, spec));
    }

    pub fn with<T>(mut self, setting: &'static Setting<T>, value: Value) -> Self {
        self.set(&setting.spec, value);
        self
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.given.len() == other.given.len()
            && self.iter().all(|(spec, value)| other.given(spec) == Some(value))
    }
}

/// An array of tables, such as `[[fault]]`. Its keys are the settings named `<name>.<key>`.
#[derive(Debug)]
pub struct List {
    pub name: &'static str,
    pub max_entries: u32,
}

/// Everything that a run depends on. The empty scenario is valid.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub keys: Entry,
    lists: Vec<(&'static List, Vec<Entry>)>,
}

impl Scenario {
    /// The value in force: the one given, or else the default.
    pub fn get<T: FromValue>(&self, setting: &Setting<T>) -> T {
        self.get_in(&self.keys, setting)
    }

    /// The value in force in one entry of a list.
    pub fn get_in<T: FromValue>(&self, entry: &Entry, setting: &Setting<T>) -> T {
        match entry.given(&setting.spec) {
            Some(value) => T::from_value(Some(value)),
            None => T::from_value(setting.spec.default(self).as_ref()),
        }
    }

    pub fn value_in(&self, entry: &Entry, spec: &Spec) -> Option<Value> {
        entry.given(spec).cloned().or_else(|| spec.default(self))
    }

    pub fn with<T>(mut self, setting: &'static Setting<T>, value: impl Into<Value>) -> Self {
        self.keys.set(&setting.spec, value.into());
        self
    }

    /// The keys of the top level and its tables, alone.
    pub fn without_entries(&self) -> Self {
        Self { keys: self.keys.clone(), lists: Vec::new() }
    }

    pub fn entries(&self, list: &List) -> &[Entry] {
        self.position(list).map_or(&[], |index| &self.lists[index].1)
    }

    pub fn entries_mut(&mut self, list: &'static List) -> &mut Vec<Entry> {
        let index = self.position(list).unwrap_or_else(|| {
            self.lists.push((list, Vec::new()));
            self.lists.len() - 1
        });
        &mut self.lists[index].1
    }

    fn position(&self, list: &List) -> Option<usize> {
        self.lists.iter().position(|(known, _)| known.name == list.name)
    }
}

impl PartialEq for Scenario {
    fn eq(&self, other: &Self) -> bool {
        let mut lists = self.lists.iter().chain(&other.lists);
        self.keys == other.keys && lists.all(|(list, _)| self.entries(list) == other.entries(list))
    }
}

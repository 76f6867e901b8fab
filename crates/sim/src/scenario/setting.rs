//! Each key of a scenario is described once, as a [`Setting`]. Reading, writing, the settings form,
//! the JSON Schema and the reference page all work from these descriptions.

use std::marker::PhantomData;

use super::{Entry, Scenario, Value};
use crate::time::{MAX_DURATION, Millis};

/// What a key may hold.
#[derive(Clone, Copy)]
pub enum Shape {
    Flag,
    Number {
        min: i64,
        max: i64,
    },
    /// A duration in milliseconds. Instants are durations since 0.
    Duration {
        min: i64,
        max: i64,
    },
    /// The user's own words, which stay text wherever they are shown.
    Text,
    /// As `Text`, or `{ en, zh }`, which is held as a list of two. An empty one was not given.
    Bilingual,
    /// Source code, which is text of many lines.
    Code,
    /// A table whose keys are the user's own; held as a list of `[key, text]`.
    Table,
    /// One of these names; held as its index.
    Choice(&'static [&'static str]),
    /// A name that the application declares; held as text in its canonical spelling.
    Name(Vocabulary),
    /// A positive number, a list of them, or `"all"`; held as a list, which is empty for `"all"`.
    Nth,
    List(&'static Shape),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vocabulary {
    Node,
    Message,
    Step,
    StepOrMessage,
    /// A step or a message, or `event:` and the name of anything else that a story shows.
    Row,
    Action,
}

#[derive(Clone, Copy)]
enum Fallback {
    Absent,
    Fixed(i64),
    Computed(fn(&Scenario) -> Value),
}

/// A setting without its Rust type.
pub struct Spec {
    /// The full key: `table.name`, `list.name` or a bare name. Its help text has the key
    /// `setting.<key>`.
    pub key: &'static str,
    pub shape: Shape,
    /// What the real product calls the setting, or an empty string.
    pub real_name: &'static str,
    /// Whether the setting can have any effect in this scenario. The form shows only those that
    /// can, and the others get a warning. A setting that matters only under some fault or load
    /// still applies.
    pub applies: fn(&Scenario) -> bool,
    /// For a key of a list: what the other keys of its entry must be, on top of `applies`.
    entry_condition: fn(&Scenario, &Entry) -> bool,
    fallback: Fallback,
}

impl Spec {
    /// The table or list that holds the key; empty at the top level.
    pub fn table(&self) -> &'static str {
        self.key.split_once('.').map_or("", |(table, _)| table)
    }

    pub fn name(&self) -> &'static str {
        self.key.split_once('.').map_or(self.key, |(_, name)| name)
    }

    /// Whether the setting can have any effect in this entry of the scenario. A key outside the
    /// lists ignores the entry.
    pub fn applies_in(&self, scenario: &Scenario, entry: &Entry) -> bool {
        (self.applies)(scenario) && (self.entry_condition)(scenario, entry)
    }

    /// The value in force when the scenario does not give one.
    pub fn default(&self, scenario: &Scenario) -> Option<Value> {
        match (self.fallback, self.shape) {
            (Fallback::Absent, _) => None,
            (Fallback::Computed(compute), _) => Some(compute(scenario)),
            (Fallback::Fixed(flag), Shape::Flag) => Some(Value::Flag(flag != 0)),
            (Fallback::Fixed(millis), Shape::Duration { .. }) => Some(Value::Duration(millis)),
            (Fallback::Fixed(index), Shape::Choice(_)) => Some(Value::Choice(index as u8)),
            (Fallback::Fixed(number), _) => Some(Value::Number(number)),
        }
    }
}

/// A key that reads as a `T`. Declare it as a `static` and list its `spec` in a [`super::Part`].
/// A setting with no default reads as an `Option`.
pub struct Setting<T> {
    pub spec: Spec,
    reads_as: PhantomData<fn() -> T>,
}

impl<T> Setting<T> {
    pub const fn new(key: &'static str, shape: Shape) -> Self {
        let spec = Spec {
            key,
            shape,
            real_name: "",
            applies: |_| true,
            entry_condition: |_, _| true,
            fallback: Fallback::Absent,
        };
        Self { spec, reads_as: PhantomData }
    }

    /// A key with the shape, the default and the real name of another.
    pub const fn like(key: &'static str, other: &Self) -> Self {
        let mut setting = Self::new(key, other.spec.shape);
        setting.spec.real_name = other.spec.real_name;
        setting.spec.fallback = other.spec.fallback;
        setting
    }

    /// A flag that is off unless given.
    pub const fn flag(key: &'static str) -> Self {
        Self::new(key, Shape::Flag).or(0)
    }

    pub const fn number(key: &'static str, min: i64, max: i64) -> Self {
        Self::new(key, Shape::Number { min, max })
    }

    /// A duration from 0 to [`MAX_DURATION`].
    pub const fn duration(key: &'static str) -> Self {
        Self::new(key, Shape::Duration { min: 0, max: MAX_DURATION as i64 })
    }

    /// A duration that repeats, and so cannot be 0.
    pub const fn period(key: &'static str) -> Self {
        Self::new(key, Shape::Duration { min: 1, max: MAX_DURATION as i64 })
    }

    /// A duration that may be negative.
    pub const fn offset(key: &'static str) -> Self {
        Self::new(key, Shape::Duration { min: -(MAX_DURATION as i64), max: MAX_DURATION as i64 })
    }

    /// A choice among `names`, of which the first is the default.
    pub const fn choice(key: &'static str, names: &'static [&'static str]) -> Self {
        Self::new(key, Shape::Choice(names)).or(0)
    }

    pub const fn text(key: &'static str) -> Self {
        Self::new(key, Shape::Text)
    }

    /// Sets the default of a number or duration.
    pub const fn or(mut self, default: Millis) -> Self {
        self.spec.fallback = Fallback::Fixed(default as i64);
        self
    }

    /// Sets a default that depends on other settings, or that is not a plain number.
    pub const fn or_else(mut self, default: fn(&Scenario) -> Value) -> Self {
        self.spec.fallback = Fallback::Computed(default);
        self
    }

    pub const fn real(mut self, real_name: &'static str) -> Self {
        self.spec.real_name = real_name;
        self
    }

    pub const fn when(mut self, applies: fn(&Scenario) -> bool) -> Self {
        self.spec.applies = applies;
        self
    }

    pub const fn when_entry(mut self, condition: fn(&Scenario, &Entry) -> bool) -> Self {
        self.spec.entry_condition = condition;
        self
    }
}

//! Reads and changes a text that need only be TOML. Code that is being typed seldom compiles, so
//! its scenario cannot be read.

use halfwheel_shop::language::same_name;
use halfwheel_shop::settings::code::{CALLS, CODE};
use halfwheel_sim::scenario::fault::{AFTER, FAULTS, STEP};
use halfwheel_sim::scenario::variant::VARIANTS;
use halfwheel_sim::scenario::{Shape, Spec, Value, write_value};
use toml_edit::Document;

use super::inline::Sequence;
use super::{Home, Section, Splice, change, keys, lines, lists};

/// Follows a reading that the page wrote, and the reader has not chosen.
const PROPOSED: &str = " # proposed";

/// A line of `[calls]`.
#[derive(Clone, PartialEq)]
pub struct Reading {
    pub call: String,
    pub reading: String,
    pub is_proposed: bool,
}

impl Reading {
    pub fn pair(&self) -> (String, String) {
        (self.call.clone(), self.reading.clone())
    }

    /// An inline table has no room for a comment, so a proposal there counts as chosen.
    fn value_in(&self, section: Section) -> String {
        let is_marked = self.is_proposed && matches!(section, Section::Lines(_));
        quote(&self.reading) + if is_marked { PROPOSED } else { "" }
    }
}

/// A scenario's text. Each method returns `None` if that is not TOML.
pub struct Draft {
    pub text: String,
    variant: usize,
}

impl Draft {
    pub fn new(text: &str, variant: u32) -> Self {
        Self { text: text.into(), variant: variant as usize }
    }

    fn parse(&self) -> Option<Document<&str>> {
        Document::parse(self.text.as_str()).ok()
    }

    /// A key is the variant's if that gives it, and otherwise the top level's.
    fn home(&self, spec: &'static Spec) -> Option<Home> {
        let variant = Some((&VARIANTS, self.variant));
        let is_given = keys::given(&self.parse()?, variant, spec).is_some();
        Some(variant.filter(|_| is_given))
    }

    /// The value of a key that is a string, if it is given.
    pub fn get(&self, spec: &'static Spec) -> Option<Option<String>> {
        let document = self.parse()?;
        let value = keys::given(&document, self.home(spec)?, spec);
        Some(value.and_then(|value| value.as_str()).map(|text| text.replace("\r\n", "\n")))
    }

    pub fn set(&mut self, spec: &'static Spec, value: &Value) -> Option<()> {
        let home = self.home(spec)?;
        change(&mut self.text, &|document| keys::set(document, home, spec, value))
    }

    pub fn unset(&mut self, spec: &'static Spec) -> Option<()> {
        let home = self.home(spec)?;
        change(&mut self.text, &|document| keys::unset(document, home, spec))
    }

    /// Whether some variant has code of its own, with which `[calls]` and the faults are shared.
    pub fn has_other_code(&self) -> bool {
        let Some(document) = self.parse() else { return false };
        let mut variants =
            (0..).take_while(|index| lists::entry(&document, &VARIANTS, *index).is_some());
        variants.any(|index| keys::given(&document, Some((&VARIANTS, index)), &CODE.spec).is_some())
    }

    pub fn calls(&self) -> Option<Vec<Reading>> {
        let document = self.parse()?;
        let reading = |(call, _, value): (String, _, &toml_edit::Value)| {
            let is_proposed = self.text[value.span()?.end..].starts_with(PROPOSED);
            Some(Reading { call, reading: value.as_str()?.into(), is_proposed })
        };
        Some(given_calls(&document, self.variant).into_iter().filter_map(reading).collect())
    }

    pub fn set_call(&mut self, new: &Reading) -> Option<()> {
        let variant = self.variant;
        change(&mut self.text, &|document| {
            let mut given = given_calls(document, variant).into_iter();
            let Some((_, section, value)) = given.find(|(call, ..)| *call == new.call) else {
                return add_call(document, variant, new);
            };
            let mut span = value.span()?;
            if document.raw()[span.end..].starts_with(PROPOSED) {
                span.end += PROPOSED.len();
            }
            Some(vec![Splice(span, new.value_in(section))])
        })
    }

    pub fn remove_call(&mut self, call: &str) -> Option<()> {
        let variant = self.variant;
        change(&mut self.text, &|document| {
            let mut given = given_calls(document, variant).into_iter();
            let (_, section, value) = given.find(|(name, ..)| name == call)?;
            keys::remove(document, section, value)
        })?;
        change(&mut self.text, &|document| Some(drop_empty_heading(document)))
    }

    /// Renames the step of each fault, and removes the faults for which `rename` has no name.
    pub fn rename_steps(&mut self, rename: &dyn Fn(&str) -> Option<String>) -> Option<()> {
        let document = self.parse()?;
        let faults = (0..).take_while(|index| lists::entry(&document, &FAULTS, *index).is_some());
        let named = |index| {
            [&STEP.spec, &AFTER.spec].into_iter().find_map(|spec| {
                let name = keys::given(&document, Some((&FAULTS, index)), spec)?.as_str()?;
                let renamed = rename(name);
                (renamed.as_deref() != Some(name)).then_some((index, spec, renamed))
            })
        };
        let changed: Vec<_> = faults.filter_map(named).collect();
        for (index, spec, renamed) in changed.into_iter().rev() {
            change(&mut self.text, &|document| match &renamed {
                Some(name) => {
                    let old = keys::given(document, Some((&FAULTS, index)), spec)?;
                    Some(vec![Splice(old.span()?, quote(name))])
                }
                None => lists::remove(document, &FAULTS, index),
            })?;
        }
        Some(())
    }
}

fn quote(text: &str) -> String {
    write_value(Shape::Flag, &Value::Text(text.into()))
}

/// The section whose `calls` are in force: the variant's if it has any, or else the top level.
fn owner_of_calls<'a>(document: &'a Document<&str>, variant: usize) -> Section<'a> {
    let has_calls = |section: &Section| section.table().contains_key(CALLS.spec.key);
    let own = lists::entry(document, &VARIANTS, variant).filter(has_calls);
    own.unwrap_or(Section::Lines(document.as_table()))
}

/// Each call, with the section that it is written in and its value.
fn given_calls<'a>(
    document: &'a Document<&str>,
    variant: usize,
) -> Vec<(String, Section<'a>, &'a toml_edit::Value)> {
    let owner = owner_of_calls(document, variant);
    let name =
        |keys: &[&toml_edit::Key]| keys.iter().map(|key| key.get()).collect::<Vec<_>>().join(".");
    let mut calls = Vec::new();
    for (keys, value) in owner.values() {
        if keys.len() > 1 && same_name(keys[0].get(), CALLS.spec.key) {
            calls.push((name(&keys[1..]), owner, value));
        }
    }
    for section in keys::sections_named(owner, CALLS.spec.key) {
        calls.extend(
            section.values().into_iter().map(|(keys, value)| (name(&keys), section, value)),
        );
    }
    calls
}

fn add_call(document: &Document<&str>, variant: usize, new: &Reading) -> Option<Vec<Splice>> {
    let text = document.raw();
    let owner = owner_of_calls(document, variant);
    let pair = |section| format!("{} = {}", quote(&new.call), new.value_in(section));
    let (section, pair) = match keys::sections_named(owner, CALLS.spec.key).pop() {
        Some(section) => (section, pair(section)),
        None if owner.table().contains_key(CALLS.spec.key) => {
            (owner, format!("calls.{}", pair(owner)))
        }
        None => {
            let table = format!("\n[calls]\n{}\n", pair(owner));
            return Some(vec![lines::insert(text, text.len(), &table)]);
        }
    };
    match section {
        Section::Lines(table) => Some(vec![keys::add_line(document, table, &pair)?]),
        Section::Inline(table) => Some(Sequence::of_table(text, table)?.append(&pair)),
    }
}

/// Removes a `[calls]` that has nothing under it, with the blank line above.
fn drop_empty_heading(document: &Document<&str>) -> Vec<Splice> {
    let table = document.get(CALLS.spec.key).and_then(|item| item.as_table());
    let splices = table
        .filter(|table| table.is_empty())
        .and_then(|table| lists::remove_table(document.raw(), table));
    splices.unwrap_or_default()
}

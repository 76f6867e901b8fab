//! Changes a scenario's text only where the scenario has changed.
//!
//! `toml_edit` says where each key and entry was written, and the new text is spliced in there.
//! Printing its tree again would regroup dotted keys, change line endings, and drop the comments
//! above whatever is removed.

mod draft;
mod inline;
mod keys;
mod lines;
mod lists;

use std::ops::Range;

use halfwheel_shop::settings::part;
use halfwheel_sim::scenario::{Entry, List, Scenario};
use toml_edit::{Document, InlineTable, Key, Table, TableLike};

pub use self::draft::{Draft, Reading};

/// Replaces a range of the text.
struct Splice(Range<usize>, String);

/// A table that has its own place in the text, unlike one that only a dotted key makes.
#[derive(Clone, Copy)]
enum Section<'a> {
    /// The top level, or a table under a heading.
    Lines(&'a Table),
    Inline(&'a InlineTable),
}

impl<'a> Section<'a> {
    fn table(self) -> &'a dyn TableLike {
        match self {
            Self::Lines(table) => table,
            Self::Inline(table) => table,
        }
    }

    /// Each value, with its dotted path.
    fn values(self) -> Vec<(Vec<&'a Key>, &'a toml_edit::Value)> {
        self.table().get_values()
    }
}

/// An entry of a list, or with `None` the top level.
type Home = Option<(&'static List, usize)>;

/// The text of `after`, made from a text that reads as `before`. `None` if it is not TOML.
pub fn patch(text: &str, before: &Scenario, after: &Scenario) -> Option<String> {
    let mut text = String::from(text);
    patch_entry(&mut text, None, &before.keys, &after.keys)?;
    for list in part::lists() {
        patch_list(&mut text, list, before.entries(list), after.entries(list))?;
    }
    Some(text)
}

fn patch_list(
    text: &mut String,
    list: &'static List,
    before: &[Entry],
    after: &[Entry],
) -> Option<()> {
    let mut kept: Vec<&Entry> = before.iter().collect();
    while kept.len() > after.len() {
        let index = kept.iter().zip(after).take_while(|(old, new)| **old == *new).count();
        kept.remove(index);
        change(text, &|document| lists::remove(document, list, index))?;
    }
    for (index, (old, new)) in kept.iter().zip(after).enumerate() {
        patch_entry(text, Some((list, index)), old, new)?;
    }
    for entry in &after[kept.len()..] {
        change(text, &|document| lists::append(document, list, entry))?;
    }
    Some(())
}

fn patch_entry(text: &mut String, home: Home, before: &Entry, after: &Entry) -> Option<()> {
    for (spec, value) in after.iter().filter(|(spec, value)| before.given(spec) != Some(value)) {
        change(text, &|document| keys::set(document, home, spec, value))?;
    }
    for (spec, _) in before.iter().filter(|(spec, _)| after.given(spec).is_none()) {
        change(text, &|document| keys::unset(document, home, spec))?;
    }
    Some(())
}

/// Parses the text, and makes the splices that `plan` asks for. They must not overlap.
fn change(text: &mut String, plan: &dyn Fn(&Document<&str>) -> Option<Vec<Splice>>) -> Option<()> {
    let line_ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut splices = plan(&Document::parse(text.as_str()).ok()?)?;
    splices.sort_by_key(|Splice(range, _)| range.start);
    for Splice(range, new) in splices.into_iter().rev() {
        text.replace_range(range, &new.replace('\n', line_ending));
    }
    Some(())
}

//! Sets and unsets one key.

use halfwheel_shop::language::same_name;
use halfwheel_sim::scenario::{Spec, Value, write_value};
use toml_edit::{Document, Item, Table};

use super::inline::Sequence;
use super::{Home, Section, Splice, lines, lists};

pub fn set(
    document: &Document<&str>,
    home: Home,
    spec: &'static Spec,
    value: &Value,
) -> Option<Vec<Splice>> {
    let text = document.raw();
    let value = write_value(spec.shape, value);
    let places = places(document, home, spec)?;
    if let Some((_, given)) = places.iter().find_map(Place::given) {
        return Some(vec![Splice(given.span()?, value)]);
    }
    let Place { section, path } = places.last()?;
    let pair = format!("{} = {value}", path.join("."));
    Some(match section {
        Section::Lines(table) => vec![add_line(document, table, &pair)?],
        Section::Inline(table) => Sequence::of_table(text, table)?.append(&pair),
    })
}

pub fn unset(document: &Document<&str>, home: Home, spec: &'static Spec) -> Option<Vec<Splice>> {
    let (section, given) = places(document, home, spec)?.iter().find_map(Place::given)?;
    remove(document, section, given)
}

pub fn given<'a>(
    document: &'a Document<&str>,
    home: Home,
    spec: &'static Spec,
) -> Option<&'a toml_edit::Value> {
    Some(places(document, home, spec)?.iter().find_map(Place::given)?.1)
}

/// Removes a value of a section, with its key.
pub fn remove(
    document: &Document<&str>,
    section: Section,
    given: &toml_edit::Value,
) -> Option<Vec<Splice>> {
    let text = document.raw();
    let span = given.span()?;
    Some(match section {
        // A key is on the line where its value starts.
        Section::Lines(_) => vec![lines::remove(text, span)],
        Section::Inline(table) => {
            let pairs = Sequence::of_table(text, table)?;
            pairs.remove(pairs.ends.iter().position(|end| *end == span.end)?)
        }
    })
}

/// A section in which a key may be written, and the key's dotted path there.
struct Place<'a> {
    section: Section<'a>,
    path: Vec<&'static str>,
}

impl<'a> Place<'a> {
    fn given(&self) -> Option<(Section<'a>, &'a toml_edit::Value)> {
        let (_, value) = self.section.values().into_iter().find(|(keys, _)| {
            keys.len() == self.path.len()
                && keys.iter().zip(&self.path).all(|(key, name)| same_name(key.get(), name))
        })?;
        Some((self.section, value))
    }
}

/// The places that a key may be in. The last is where a new one must go, since a table that has a
/// section of its own cannot be added to by a dotted key.
fn places<'a>(
    document: &'a Document<&str>,
    home: Home,
    spec: &'static Spec,
) -> Option<Vec<Place<'a>>> {
    let section = match home {
        Some((list, index)) => lists::entry(document, list, index)?,
        None => Section::Lines(document.as_table()),
    };
    if spec.table().is_empty() || home.is_some_and(|(list, _)| list.name == spec.table()) {
        return Some(vec![Place { section, path: vec![spec.name()] }]);
    }
    let mut places = vec![Place { section, path: vec![spec.table(), spec.name()] }];
    let inner = sections_named(section, spec.table());
    places.extend(inner.into_iter().map(|section| Place { section, path: vec![spec.name()] }));
    Some(places)
}

pub fn sections_named<'a>(outer: Section<'a>, name: &str) -> Vec<Section<'a>> {
    let section = |(_, item): (&str, &'a Item)| match item.as_table() {
        _ if item.as_table_like()?.is_dotted() => None,
        Some(table) => Some(Section::Lines(table)),
        None => item.as_inline_table().map(Section::Inline),
    };
    outer.table().iter().filter(|(key, _)| same_name(key, name)).filter_map(section).collect()
}

/// Adds a line after a table's last key, or else under its heading.
pub fn add_line(document: &Document<&str>, table: &Table, pair: &str) -> Option<Splice> {
    let text = document.raw();
    let spans = table.get_values().into_iter().filter_map(|(_, value)| value.span());
    let heading = table.span().filter(|span| !span.is_empty());
    let Some(last) = spans.max_by_key(|span| span.end).or(heading) else {
        return Some(add_first_line(document, pair));
    };
    let line = format!("{}{pair}\n", lines::indentation(text, last.start));
    Some(lines::insert(text, lines::next(text, last.end), &line))
}

/// Adds the first key of the top level. It goes below the comments that open the text, but above
/// those that touch the first heading.
fn add_first_line(document: &Document<&str>, pair: &str) -> Splice {
    let text = document.raw();
    let mut offset = lines::start(text, 0);
    let mut after_blank = offset;
    while offset < text.len() {
        let next = lines::next(text, offset);
        match text[offset..next].trim().chars().next() {
            None => after_blank = next,
            Some('#') => {}
            Some(_) => return lines::insert(text, after_blank, &format!("{pair}\n\n")),
        }
        offset = next;
    }
    lines::insert(text, offset, &format!("{pair}\n"))
}

//! Finds, adds and removes the entries of a list, which is `[[tables]]` or an inline array.

use halfwheel_shop::language::{self, same_name};
use halfwheel_shop::settings::part;
use halfwheel_sim::scenario::{Entry, List, Scenario, Spec, write_value};
use toml_edit::{Document, Item, Table};

use super::inline::Sequence;
use super::{Section, Splice, lines};

/// A list may be spelled in two ways in one text, if all but one of them are empty.
fn find<'a>(document: &'a Document<&str>, list: &List) -> Option<&'a Item> {
    let items = document.iter().filter(|(key, _)| same_name(key, list.name));
    items.map(|(_, item)| item).max_by_key(|item| item.get(0).is_some())
}

pub fn entry<'a>(document: &'a Document<&str>, list: &List, index: usize) -> Option<Section<'a>> {
    let entry = find(document, list)?.get(index)?;
    entry.as_table().map(Section::Lines).or(entry.as_inline_table().map(Section::Inline))
}

pub fn append(
    document: &Document<&str>,
    list: &'static List,
    entry: &Entry,
) -> Option<Vec<Splice>> {
    let text = document.raw();
    if let Some(array) = find(document, list).and_then(Item::as_array) {
        return Some(Sequence::of_array(text, array)?.append(&inline_entry(list, entry)));
    }
    let mut alone = Scenario::default();
    alone.entries_mut(list).push(entry.clone());
    let is_apart = lines::start(text, 0) == text.len()
        || (text.ends_with('\n') && lines::blank_before(text, text.len()).is_some());
    let separator = if is_apart { "" } else { "\n" };
    // A second spelling of the list's name would be refused as a duplicate.
    let mut names = document
        .iter()
        .filter(|(key, item)| same_name(key, list.name) && item.is_array_of_tables());
    let name = names.next().map_or(list.name, |(key, _)| key);
    let table = language::write(&alone).replacen(list.name, name, 1);
    Some(vec![lines::insert(text, text.len(), &format!("{separator}{table}"))])
}

fn inline_entry(list: &List, entry: &Entry) -> String {
    let pair = |spec: &Spec| {
        let key = if spec.table() == list.name { spec.name() } else { spec.key };
        Some(format!("{key} = {}", write_value(spec.shape, entry.given(spec)?)))
    };
    let pairs: Vec<_> = part::settings().filter_map(pair).collect();
    if pairs.is_empty() { "{}".into() } else { format!("{{ {} }}", pairs.join(", ")) }
}

pub fn remove(document: &Document<&str>, list: &List, index: usize) -> Option<Vec<Splice>> {
    let text = document.raw();
    match find(document, list)? {
        Item::ArrayOfTables(tables) => remove_table(text, tables.get(index)?),
        item => Some(Sequence::of_array(text, item.as_array()?)?.remove(index)),
    }
}

/// Removes the heading and the keys of a table, and of those inside it. Lines of comment stay.
pub fn remove_table(text: &str, table: &Table) -> Option<Vec<Splice>> {
    let heading = table.span()?;
    let blank = lines::blank_before(text, heading.start);
    let mut splices: Vec<_> = blank.map(|line| Splice(line, String::new())).into_iter().collect();
    let values = table.get_values().into_iter().filter_map(|(_, value)| value.span());
    splices.extend([heading].into_iter().chain(values).map(|span| lines::remove(text, span)));
    for inner in table.iter().filter_map(|(_, item)| item.as_table()) {
        if !inner.is_dotted() {
            splices.extend(remove_table(text, inner)?);
        }
    }
    Some(splices)
}

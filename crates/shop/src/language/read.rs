//! Reads a scenario from TOML, by the table of settings.

use std::ops::Range;

use halfwheel_sim::scenario::variant::VARIANTS;
use halfwheel_sim::scenario::{Entry, List, Refusal, Scenario, Shape, Spec, Value, Vocabulary};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::problem::line_of_code;
use super::read_value::read_value;
use super::{Problem, names, syntax};
use crate::settings::code::CODE;
use crate::settings::common::{FORMAT, KIND, Kind, NEWEST_FORMAT};
use crate::settings::{consumer, part};
use crate::{assembly, role};

/// The scenario that a text describes, checked so that it and each of its variants can run.
pub fn read(text: &str) -> Result<Scenario, Problem> {
    read_with_code(text, "")
}

/// Like [`read`], with more Java after the text's own `code`.
pub fn read_with_code(text: &str, more: &str) -> Result<Scenario, Problem> {
    let mut reader = Reader::read(text)?;
    if !more.is_empty() {
        let own = reader.scenario.get(&CODE);
        let code = own.lines().flat_map(|line| [line, "\n"]).chain([more]).collect();
        reader.scenario.keys.set(&CODE.spec, Value::Text(code));
    }
    reader.check()?;
    if reader.look_up_nodes()? {
        reader.check()?;
    }
    Ok(reader.scenario)
}

/// A scenario with the changes in a text. Entries are added to a list, and a table in the place of
/// a list changes its last entry.
pub fn amend(given: &Scenario, changes: &str) -> Result<Scenario, Problem> {
    let mut reader = Reader::new(changes);
    reader.last_entries = Some(Vec::new());
    let keys = reader.read_entry(&syntax::parse(changes)?, None)?;
    let overlay = |entry: &mut Entry, changes: &Entry| {
        for (spec, value) in changes.iter() {
            entry.set(spec, value.clone());
        }
    };
    let mut amended = given.clone();
    overlay(&mut amended.keys, &keys);
    for (list, changes) in reader.last_entries.iter().flatten() {
        let problem = || Problem::new("problem.needs-entries").with("key", list.name);
        overlay(amended.entries_mut(list).last_mut().ok_or_else(problem)?, changes);
    }
    for list in part::lists() {
        amended.entries_mut(list).extend_from_slice(reader.scenario.entries(list));
    }
    read(&super::write(&amended))
}

/// How many lines the `code` of a text has.
pub fn lines_of_code(text: &str) -> usize {
    Reader::read(text).map_or(0, |reader| reader.scenario.get(&CODE).lines().count())
}

/// An entry of a list, by the list's name and the entry's index. `None` is the top level with its
/// tables.
pub(super) type EntryRef = Option<(&'static str, usize)>;

/// Where something was written.
struct Source {
    entry_ref: EntryRef,
    /// The setting's key, or empty for the heading of an entry.
    key: &'static str,
    /// The span of the value.
    span: Range<usize>,
    key_span: Range<usize>,
}

/// Where each key and each entry of a text was written.
pub(super) struct Sources(Vec<Source>);

impl Sources {
    /// The sources of a text. Empty if the text cannot be read.
    pub fn of(text: &str) -> Self {
        Self(Reader::read(text).map(|reader| reader.sources).unwrap_or_default())
    }

    /// Where a key was written. An empty `key` stands for the heading of the entry.
    pub fn key_span(&self, entry_ref: EntryRef, key: &str) -> Option<Range<usize>> {
        let source =
            self.0.iter().find(|source| source.entry_ref == entry_ref && source.key == key)?;
        Some(source.key_span.clone())
    }
}

type Item<'a> = (&'a Spanned<DeString<'a>>, &'a Spanned<DeValue<'a>>);

struct Reader<'a> {
    text: &'a str,
    scenario: Scenario,
    sources: Vec<Source>,
    /// In a text of changes, the tables that stand in the place of lists.
    last_entries: Option<Vec<(&'static List, Entry)>>,
}

/// A table's items in the order of the text, so that the first mistake in the file is the one
/// reported. Each item costs a scan, but the iterator is lazy and a long table soon has a mistake.
fn in_file_order<'a>(table: &'a DeTable<'a>) -> impl Iterator<Item = Item<'a>> {
    let first_from = |offset| {
        table
            .iter()
            .filter(|(key, _)| key.span().start >= offset)
            .min_by_key(|(key, _)| key.span().start)
    };
    std::iter::successors(first_from(0), move |(key, _)| first_from(key.span().start + 1))
}

fn is_list(table: &str) -> bool {
    part::lists().any(|list| list.name == table)
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, scenario: Scenario::default(), sources: Vec::new(), last_entries: None }
    }

    /// Reads each key by itself. Nothing is checked against the other keys yet.
    fn read(text: &'a str) -> Result<Self, Problem> {
        let tree = syntax::parse(text)?;
        let mut reader = Self::new(text);
        reader.check_format(&tree)?;
        reader.scenario.keys = reader.read_entry(&tree, None)?;
        Ok(reader)
    }

    /// Refuses a newer format. This check comes first, since a newer file is likely to have keys
    /// that would be refused for a less useful reason.
    fn check_format(&self, tree: &DeTable) -> Result<(), Problem> {
        let Some((_, given)) =
            tree.iter().find(|(key, _)| names::same(key.get_ref(), FORMAT.spec.key))
        else {
            return Ok(());
        };
        match read_value(self.text, FORMAT.spec.key, Shape::Number { min: 1, max: i64::MAX }, given)
        {
            Ok(Value::Number(format)) if format > NEWEST_FORMAT => {
                let problem = Problem::new("problem.newer-format").with("format", format);
                Err(problem.with("known", NEWEST_FORMAT).at(self.text, given.span()))
            }
            _ => Ok(()),
        }
    }

    fn read_entry(&mut self, table: &DeTable, entry_ref: EntryRef) -> Result<Entry, Problem> {
        let mut entry = Entry::default();
        self.read_table(table, entry_ref.map_or("", |(list, _)| list), entry_ref, &mut entry)?;
        Ok(entry)
    }

    fn read_table(
        &mut self,
        table: &DeTable,
        name: &'static str,
        entry_ref: EntryRef,
        into: &mut Entry,
    ) -> Result<(), Problem> {
        for item in in_file_order(table) {
            self.read_item(item, name, entry_ref, into)
                .map_err(|problem| problem.at(self.text, item.0.span()))?;
        }
        Ok(())
    }

    fn read_item(
        &mut self,
        item: Item,
        table: &'static str,
        entry_ref: EntryRef,
        into: &mut Entry,
    ) -> Result<(), Problem> {
        let typed: &str = item.0.get_ref();
        let given = item.1;
        // A variant is written like the top level.
        let at_top = table.is_empty() || table == VARIANTS.name;
        let is_here = |spec: &Spec| spec.table() == table || (at_top && spec.table().is_empty());
        if let Some(spec) =
            part::settings().find(|spec| is_here(spec) && names::same(spec.name(), typed))
        {
            if into.given(spec).is_some() {
                return Err(Problem::new("problem.syntax-duplicate"));
            }
            into.set(spec, read_value(self.text, spec.key, spec.shape, given)?);
            self.sources.push(Source {
                entry_ref,
                key: spec.key,
                span: given.span(),
                key_span: item.0.span(),
            });
            return Ok(());
        }
        let tables = || part::settings().map(Spec::table).filter(|name| at_top && !name.is_empty());
        let Some(inner) = tables().find(|name| names::same(name, typed)) else {
            let known: Vec<_> = part::settings()
                .filter(|spec| is_here(spec))
                .map(Spec::name)
                .chain(tables())
                .collect();
            return Err(unknown_key(typed, table, &known));
        };
        match (part::lists().find(|list| list.name == inner), given.get_ref()) {
            (Some(_), _) if entry_ref.is_some() => {
                Err(Problem::new("problem.list-in-variant").with("key", inner))
            }
            (Some(list), DeValue::Array(entries)) => self.read_list(list, entries),
            (Some(list), DeValue::Table(table)) if self.last_entries.is_some() => {
                let changes = self.read_entry(table, Some((list.name, 0)))?;
                self.last_entries.get_or_insert_default().push((list, changes));
                Ok(())
            }
            (Some(_), _) => Err(Problem::new("problem.needs-entries").with("key", inner)),
            (None, DeValue::Table(table)) => self.read_table(table, inner, entry_ref, into),
            (None, _) => Err(Problem::new("problem.needs-table").with("key", inner)),
        }
    }

    fn read_list(
        &mut self,
        list: &'static List,
        entries: &[Spanned<DeValue>],
    ) -> Result<(), Problem> {
        if !self.scenario.entries(list).is_empty() {
            return Err(Problem::new("problem.syntax-duplicate"));
        }
        if let Some(extra) = entries.get(list.max_entries as usize) {
            let problem = Problem::new("problem.too-many")
                .with("key", list.name)
                .with("most", list.max_entries);
            return Err(problem.at(self.text, extra.span()));
        }
        for (index, given) in entries.iter().enumerate() {
            let DeValue::Table(table) = given.get_ref() else {
                return Err(Problem::new("problem.needs-entries")
                    .with("key", list.name)
                    .at(self.text, given.span()));
            };
            let entry_ref = Some((list.name, index));
            self.sources.push(Source {
                entry_ref,
                key: "",
                span: given.span(),
                key_span: given.span(),
            });
            let entry = self.read_entry(table, entry_ref)?;
            self.scenario.entries_mut(list).push(entry);
        }
        Ok(())
    }

    fn check(&self) -> Result<(), Problem> {
        part::check(&self.scenario).map_err(|refusal| self.refuse(refusal, None))?;
        for index in 0..self.scenario.entries(&VARIANTS).len() {
            let variant = Some((VARIANTS.name, index));
            part::check(&self.scenario.with_variant(index))
                .map_err(|refusal| self.refuse(refusal, variant))?;
        }
        Ok(())
    }

    fn refuse(&self, refusal: Refusal, variant: EntryRef) -> Problem {
        let entry_ref = variant.or(refusal.entry.map(|index| (refusal.spec.table(), index)));
        let spec = refusal.spec;
        self.point_at_key(refusal.into(), entry_ref, spec)
    }

    /// Points a problem at the key if it was written, or else at the entry that lacks it.
    fn point_at_key(&self, problem: Problem, entry_ref: EntryRef, spec: &Spec) -> Problem {
        let source = |key| {
            self.sources.iter().find(|source| source.entry_ref == entry_ref && source.key == key)
        };
        match source(spec.key).or_else(|| source("")) {
            Some(source) => {
                let span = source.span.clone();
                let span = problem
                    .code_line
                    .map_or(span.clone(), |line| line_of_code(self.text, span, line));
                problem.at(self.text, span)
            }
            None => problem,
        }
    }

    /// Gives each node that an entry names the spelling of the cast. Returns whether any changed.
    fn look_up_nodes(&mut self) -> Result<bool, Problem> {
        let nodes = (self.scenario.get(&KIND) == Kind::Kafka)
            .then(|| assembly::blueprint(&self.scenario).cast.nodes);
        let cast_names: Vec<&str> = nodes.iter().flatten().map(|member| &*member.name).collect();
        // A service that this design leaves out can still be named, as the built-in ones can.
        let entries = consumer::entries(&self.scenario);
        let ids = entries.iter().map(|entry| self.scenario.get_in(entry, &consumer::ID));
        let services: Vec<String> = ids.flat_map(|id| [format!("{id}-db"), id]).collect();
        let mut roles = role::NAMES.to_vec();
        roles.extend(services.iter().map(String::as_str));
        let mut changed = false;
        for spec in part::settings().filter(|spec| names_nodes(spec.shape)) {
            let Some(list) = part::lists().find(|list| list.name == spec.table()) else { continue };
            for index in 0..self.scenario.entries(list).len() {
                let Some(typed) = self.scenario.entries(list)[index].given(spec) else { continue };
                let canonical =
                    look_up_node(spec.key, typed, &cast_names, &roles).map_err(|problem| {
                        self.point_at_key(problem, Some((list.name, index)), spec)
                    })?;
                changed |= canonical != *typed;
                self.scenario.entries_mut(list)[index].set(spec, canonical);
            }
        }
        Ok(changed)
    }
}

fn names_nodes(shape: Shape) -> bool {
    matches!(shape, Shape::Name(Vocabulary::Node) | Shape::List(Shape::Name(Vocabulary::Node)))
}

fn look_up_node(
    key: &'static str,
    typed: &Value,
    cast_names: &[&str],
    roles: &[&str],
) -> Result<Value, Problem> {
    match typed {
        Value::List(items) => items
            .iter()
            .map(|item| look_up_node(key, item, cast_names, roles))
            .collect::<Result<_, _>>()
            .map(Value::List),
        Value::Text(name) => {
            let known = [cast_names, roles].concat();
            let found = names::find(key, name, &known).map(|index| known[index].into());
            found
                .or_else(|problem| names::default_node_name(name, roles).ok_or(problem))
                .map(Value::Text)
        }
        other => Ok(other.clone()),
    }
}

fn unknown_key(typed: &str, table: &'static str, known: &[&'static str]) -> Problem {
    if let Some(problem) = syntax::lookalike_in(typed) {
        return problem;
    }
    let nearest = names::nearest(typed, known);
    let tables_with_key: Vec<_> =
        part::settings().filter(|spec| names::same(spec.name(), typed)).map(Spec::table).collect();
    let problem = match tables_with_key[..] {
        _ if tables_with_key.contains(&"") => Problem::new("problem.key-belongs-on-top"),
        // `[[faults]]` is a slip for `[[fault]]`, though `[homework]` has that key.
        [home] if typed.strip_suffix('s') != Some(nearest) => {
            let heading = if is_list(home) { format!("[[{home}]]") } else { format!("[{home}]") };
            Problem::new("problem.key-belongs-elsewhere")
                .with("heading", heading)
                .with("nearest", nearest)
        }
        _ if table.is_empty() => Problem::new("problem.unknown-key").with("nearest", nearest),
        _ => Problem::new("problem.unknown-key-in").with("table", table).with("nearest", nearest),
    };
    problem.quoting("key", typed)
}

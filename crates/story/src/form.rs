//! The settings form, drawn from the table of settings.

use halfwheel_shop::settings::action::ACTIONS;
use halfwheel_shop::settings::consumer::{CONSUMERS, described_as};
use halfwheel_shop::settings::part;
use halfwheel_shop::settings::shop::{ORDERS, is_shop, uses_broker};
use halfwheel_shop::settings::timers::TASKS;
use halfwheel_shop::{language, role};
use halfwheel_sim::scenario::variant::VARIANTS;
use halfwheel_sim::scenario::{
    Bilingual, Entry, FromValue, List, Scenario, Shape, Spec, Value, write_value,
};
use halfwheel_text::Words;
use halfwheel_view::edit::Edit;
use halfwheel_view::form::{Control, Field, Form, Section};

use crate::Session;

const MAX_ENTRIES: usize = 8;

/// The settings that decide the most, where they apply.
const MAIN: [&str; 15] = [
    "publish",
    "broker",
    "database",
    "delay",
    "orders.check",
    "outbox.mark",
    "kafka.commit_order",
    "tcc.fence",
    "saga.fence",
    "stock.dedupe",
    "timeouts.after",
    "wheel.type",
    "processor.guarantee",
    "kafka.transaction_timeout",
    "kafka.protocol",
];

/// These are main settings too where a wheel is all that there is.
const MAIN_FOR_TIMERS: [&str; 3] = ["wheel.tick", "wheel.buckets", "wheel.executor"];

/// These keys belong to the scenario's text, and have no field.
const UNLISTED: [&str; 5] = ["format", "kind", "panels", "code", "calls"];

/// These tables have sheets of their own.
const UNLISTED_TABLES: [&str; 2] = ["words", "homework"];

/// The form of the first side. The keys that `first_text` gives are among the main settings.
pub fn form(session: &Session, words: &Words, first_text: &str) -> Form {
    let scenario = session.run().scenario();
    let first = language::read(first_text).unwrap_or_default();
    let (main, rare): (Vec<_>, Vec<_>) =
        keys_in_use(scenario).partition(|spec| is_main(spec, scenario, &first));
    let field_of = |spec: &&Spec| field(words, scenario, &scenario.keys, spec, 0);

    let mut tables: Vec<_> = rare.iter().map(|spec| spec.table()).collect();
    // The keys of the run as a whole, which are in no table, come last.
    tables.sort_by_key(|table| table.is_empty());
    let mut advanced = Vec::<Section>::new();
    for table in tables {
        let heading = heading(words, if table.is_empty() { "run" } else { table });
        if advanced.iter().all(|section| section.heading != heading) {
            let fields = rare.iter().filter(|spec| spec.table() == table).map(field_of).collect();
            advanced.push(Section { heading, fields, removal: None });
        }
    }

    let (entries, unlisted) = entries(session, words);
    let can_add_consumer =
        uses_broker(scenario) && scenario.entries(&CONSUMERS).len() < role::MAX_CONSUMERS;
    Form {
        main: main.iter().map(field_of).collect(),
        entries,
        unlisted,
        can_add_consumer,
        advanced,
    }
}

/// The field of a key in an entry, which for a key of a list has this index.
pub fn field(words: &Words, scenario: &Scenario, entry: &Entry, spec: &Spec, index: u32) -> Field {
    let key = described_as(spec);
    let in_force = scenario.value_in(entry, spec);
    let (control, value) = match spec.shape {
        Shape::Flag => (Control::Checkbox, (in_force == Some(Value::Flag(true))).to_string()),
        Shape::Choice(choices) => {
            let option = |name: &&str| ((*name).into(), words.get(&format!("choice.{key}.{name}")));
            let chosen = in_force.map(|value| as_typed(spec, &value)).unwrap_or_default();
            (Control::Select(choices.iter().map(option).collect()), chosen)
        }
        _ => {
            let placeholder = match spec.default(scenario) {
                Some(default) => as_typed(spec, &default),
                None => words.get("form.unset"),
            };
            let given = entry.given(spec).map(|given| match spec.shape {
                Shape::Bilingual => {
                    Bilingual::from_value(Some(given)).or_other(words.lang as usize).into()
                }
                _ => as_typed(spec, given),
            });
            (Control::Text { placeholder }, given.unwrap_or_default())
        }
    };
    Field {
        key: spec.key.into(),
        entry: index,
        label: words.get(&format!("setting.{key}.label")),
        real_name: if spec.real_name.is_empty() { spec.name() } else { spec.real_name }.into(),
        help: words.rich(&format!("setting.{key}.help"), &[]),
        value,
        control,
    }
}

/// The keys outside the lists that can have an effect.
pub(crate) fn keys_in_use(scenario: &Scenario) -> impl Iterator<Item = &'static Spec> {
    part::settings().filter(|spec| {
        let is_in_a_list = part::lists().any(|list| list.name == spec.table());
        let is_unlisted = UNLISTED.contains(&spec.key) || UNLISTED_TABLES.contains(&spec.table());
        !is_in_a_list && !is_unlisted && (spec.applies)(scenario)
    })
}

pub(crate) fn is_main(spec: &Spec, scenario: &Scenario, first: &Scenario) -> bool {
    let mut entries = first.entries(&VARIANTS).iter().chain([&first.keys]);
    let is_given = entries.any(|entry| entry.given(spec).is_some());
    MAIN.contains(&spec.key)
        || (MAIN_FOR_TIMERS.contains(&spec.key) && !is_shop(scenario))
        || (is_given && !["", "search"].contains(&spec.table()))
}

/// A section for each of the first consumers, orders, tasks and actions, and a line on those left out.
fn entries(session: &Session, words: &Words) -> (Vec<Section>, String) {
    let scenario = session.run().scenario();
    let with_default_order = is_shop(scenario).then(|| session.explicit(&ORDERS));
    let written = with_default_order.as_ref().unwrap_or(&session.written);
    let mut sections = Vec::new();
    let mut unlisted = 0;
    for list in [&CONSUMERS, &ORDERS, &TASKS, &ACTIONS] {
        let entries = written.entries(list);
        let listed = entries.iter().zip(0..).take(MAX_ENTRIES);
        sections.extend(listed.map(|(entry, index)| section(words, scenario, list, entry, index)));
        unlisted += entries.len().saturating_sub(MAX_ENTRIES);
    }
    let count = unlisted.to_string();
    let line = (unlisted > 0).then(|| words.fill("form.more-entries", &[("count", &count)]));
    (sections, line.unwrap_or_default())
}

fn section(words: &Words, scenario: &Scenario, list: &List, entry: &Entry, index: u32) -> Section {
    // An action keeps its `do` even if nothing can act on it, since that says what the entry is.
    let is_shown = |spec: &&Spec| match list.name == ACTIONS.name {
        true => (spec.applies)(scenario),
        false => spec.applies_in(scenario, entry),
    };
    let specs = part::settings().filter(|spec| spec.table() == list.name).filter(is_shown);
    let id = entry.iter().find(|(spec, _)| spec.name() == "id");
    let name = id.map_or_else(|| (index + 1).to_string(), |(spec, id)| as_typed(spec, id));
    Section {
        heading: format!("{} {name}", heading(words, list.name)),
        fields: specs.map(|spec| field(words, scenario, entry, spec, index)).collect(),
        removal: Some(Edit::Remove { list: list.name.into(), index }),
    }
}

fn heading(words: &Words, table: &str) -> String {
    words.get(&format!("form.table.{table}"))
}

fn as_typed(spec: &Spec, value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        _ => write_value(spec.shape, value).replace(['"', '[', ']', ','], ""),
    }
}

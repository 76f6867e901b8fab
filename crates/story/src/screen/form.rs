//! The settings form, drawn from the table of settings. A field is named by its key, and in a list
//! `<key>@<entry>`.

use halfwheel_shop::settings::action::ACTIONS;
use halfwheel_shop::settings::common::{FORMAT, KIND, LATENCY, SETTLE, TITLE, UNTIL};
use halfwheel_shop::settings::figure::{FROM, PANELS};
use halfwheel_shop::settings::part;
use halfwheel_shop::settings::shop::{ORDERS, is_shop};
use halfwheel_shop::settings::timers::TASKS;
use halfwheel_sim::scenario::{Entry, List, Scenario, Shape, Spec, Value, write_value};

use crate::controls::button;
use crate::markup::escape;
use crate::session::Session;
use crate::{Words, put};

const MAX_ENTRIES: usize = 8;

/// The spec and the entry that a field's name stands for.
pub fn field_named(name: &str) -> Option<(&'static Spec, usize)> {
    let (key, entry) = name.split_once('@').unwrap_or((name, "0"));
    Some((part::settings().find(|spec| spec.key == key)?, entry.parse().ok()?))
}

pub fn settings(words: &Words, session: &Session) -> String {
    let scenario = session.run.scenario();
    let of_the_run =
        [&TITLE.spec, &UNTIL.spec, &FROM.spec, &SETTLE.spec, &LATENCY.spec].map(|spec| spec.key);
    let fields = |wanted: &dyn Fn(&Spec) -> bool, entry: &Entry, suffix: &str| -> String {
        let specs = part::settings().filter(|spec| wanted(spec) && is_shown(spec, scenario, entry));
        specs.map(|spec| field(words, scenario, entry, spec, suffix)).collect()
    };
    let is_design = |spec: &Spec| {
        spec.table().is_empty()
            && !of_the_run.contains(&spec.key)
            && ![FORMAT.spec.key, KIND.spec.key, PANELS.spec.key].contains(&spec.key)
    };
    let mut html = fields(&is_design, &scenario.keys, "");

    let mut tables = vec!["", "search"];
    for table in part::settings()
        .map(Spec::table)
        .filter(|table| part::lists().all(|list| list.name != *table))
    {
        if !tables.contains(&table) {
            tables.push(table);
            html += &section(
                table,
                &heading(words, table),
                &fields(&|spec| spec.table() == table, &scenario.keys, ""),
            );
        }
    }
    for list in [&ORDERS, &TASKS, &ACTIONS] {
        let document =
            if is_shop(scenario) { session.explicit(list) } else { session.document.clone() };
        let entries = document.entries(list);
        for (index, entry) in entries.iter().enumerate().take(MAX_ENTRIES) {
            let remove = button(
                &format!("remove:{}:{index}", list.name),
                "small",
                "close",
                &words.get("break.remove"),
            );
            let own = fields(&|spec| spec.table() == list.name, entry, &format!("@{index}"));
            html += &section(
                &format!("{}{index}", list.name),
                &entry_heading(words, list, entry, index),
                &(own + &remove),
            );
        }
        if let Some(more) = entries.len().checked_sub(MAX_ENTRIES).filter(|more| *more > 0) {
            put!(
                html,
                r#"<p class="empty">{}</p>"#,
                words.html("form.more-entries", &[("count", &more.to_string())])
            );
        }
    }
    let everything = labelled(
        &words.html("form.everything", &[]),
        &checkbox("everything", session.focus.everything),
        &words.html("form.everything-help", &[]),
    );
    html + &section(
        "run",
        &words.html("form.advanced", &[]),
        &(everything + &fields(&|spec| of_the_run.contains(&spec.key), &scenario.keys, "")),
    )
}

/// An action keeps its `do` even if nothing can act on it, since that field says what the entry is.
fn is_shown(spec: &Spec, scenario: &Scenario, entry: &Entry) -> bool {
    if spec.table() == ACTIONS.name {
        (spec.applies)(scenario)
    } else {
        spec.applies_in(scenario, entry)
    }
}

fn heading(words: &Words, table: &str) -> String {
    words.html(&format!("form.table.{table}"), &[])
}

fn entry_heading(words: &Words, list: &List, entry: &Entry, index: usize) -> String {
    let id =
        entry.iter().find(|(spec, _)| spec.name() == "id").map(|(spec, id)| as_typed(spec, id));
    format!(
        "{} {}",
        heading(words, list.name),
        escape(&id.unwrap_or_else(|| (index + 1).to_string()))
    )
}

fn section(id: &str, heading: &str, fields: &str) -> String {
    if fields.is_empty() {
        return String::new();
    }
    format!(r#"<details data-id="{id}"><summary>{heading}</summary>{fields}</details>"#)
}

/// Wraps a control in its label and help. The arguments are escaped markup.
pub fn labelled(label: &str, control: &str, help: &str) -> String {
    format!(
        r#"<div class="field"><label><span>{label}</span>{control}</label><small>{help}</small></div>"#
    )
}

fn checkbox(name: &str, is_on: bool) -> String {
    format!(r#"<input type="checkbox" name="{name}"{}>"#, if is_on { " checked" } else { "" })
}

pub fn text_box(name: &str, value: &str, placeholder: &str) -> String {
    format!(
        r#"<input type="text" name="{name}" value="{}" placeholder="{}" autocomplete="off" autocapitalize="off" spellcheck="false">"#,
        escape(value),
        escape(placeholder)
    )
}

fn as_typed(spec: &Spec, value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        _ => write_value(spec.shape, value).replace(['"', '[', ']', ','], ""),
    }
}

pub(crate) fn field(
    words: &Words,
    scenario: &Scenario,
    entry: &Entry,
    spec: &Spec,
    suffix: &str,
) -> String {
    let key = spec.key;
    let name = format!("{}{suffix}", spec.key);
    let value = scenario.value_in(entry, spec);
    let control = match spec.shape {
        Shape::Flag => checkbox(&name, value == Some(Value::Flag(true))),
        Shape::Choice(choices) => {
            let mut html = format!(r#"<select name="{name}">"#);
            for (choice, index) in choices.iter().zip(0..) {
                let selected = if value == Some(Value::Choice(index)) { " selected" } else { "" };
                let label = escape(&words.get(&format!("choice.{key}.{choice}")));
                put!(html, r#"<option value="{choice}"{selected}>{label}</option>"#);
            }
            html + "</select>"
        }
        _ => {
            let usual = spec
                .default(scenario)
                .map_or_else(|| words.get("form.unset"), |usual| as_typed(spec, &usual));
            text_box(
                &name,
                &entry.given(spec).map(|given| as_typed(spec, given)).unwrap_or_default(),
                &usual,
            )
        }
    };
    let real_name = if spec.real_name.is_empty() { spec.name() } else { spec.real_name };
    let label =
        format!("{} <code>{real_name}</code>", words.html(&format!("setting.{key}.label"), &[]));
    labelled(&label, &control, &words.html(&format!("setting.{key}.help"), &[]))
}

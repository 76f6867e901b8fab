//! Writes a scenario as short, tidy TOML that reads back equal.

use std::fmt;

use super::{Entry, Scenario, Shape, Spec, Value, duration, part};

/// Only the keys that were given, in the order of the table of settings.
pub fn write(scenario: &Scenario) -> String {
    let mut text = String::new();
    let mut tables = vec![""];
    for spec in part::settings().filter(|spec| scenario.keys.given(spec).is_some()) {
        if !tables.contains(&spec.table()) {
            tables.push(spec.table());
        }
    }
    for table in tables {
        if !table.is_empty() {
            text += &format!("\n[{table}]\n");
        }
        write_keys(&mut text, &scenario.keys, table, &|spec| spec.table() == table);
    }
    for list in part::lists() {
        for entry in scenario.entries(list) {
            text += &format!("\n[[{}]]\n", list.name);
            write_keys(&mut text, entry, list.name, &|spec| spec.table() == list.name);
            write_keys(&mut text, entry, list.name, &|spec| spec.table() != list.name);
        }
    }
    text.trim_start().into()
}

fn write_keys(text: &mut String, entry: &Entry, heading: &str, wanted: &dyn Fn(&Spec) -> bool) {
    for spec in part::settings() {
        if let Some(value) = entry.given(spec).filter(|_| wanted(spec)) {
            let key = if spec.table() == heading { spec.name() } else { spec.key };
            *text += &format!("{key} = {}\n", write_value(spec.shape, value));
        }
    }
}

/// A value as it stands after the `=`.
pub fn write_value(shape: Shape, value: &Value) -> String {
    match (value, shape) {
        (Value::Flag(flag), _) => flag.to_string(),
        (Value::Number(millis), Shape::Duration { .. }) | (Value::Duration(millis), _) => {
            quote(&duration::print(*millis))
        }
        (Value::Number(number), _) => number.to_string(),
        (Value::Choice(index), Shape::Choice(names)) => quote(names[usize::from(*index)]),
        (Value::Choice(index), _) => index.to_string(),
        (Value::Text(words), _) => quote(words),
        (Value::List(items), Shape::Nth) if items.is_empty() => quote("all"),
        (Value::List(items), Shape::Nth) if items.len() == 1 => write_value(shape, &items[0]),
        (Value::List(items), _) => {
            let shape = if let Shape::List(item) = shape { *item } else { shape };
            format!("[{}]", items.iter().map(|item| write_value(shape, item)).collect::<Vec<_>>().join(", "))
        }
    }
}

fn quote(words: &str) -> String {
    let mut quoted = String::from('"');
    for c in words.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted += "\\n",
            _ if c.is_control() => quoted += &format!("\\u{:04X}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

impl fmt::Debug for Scenario {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&write(self))
    }
}

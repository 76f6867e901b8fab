//! Values as a scenario file spells them.

use std::fmt;

use super::{Bilingual, Entry, FromValue, Shape, Value, duration};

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
        (Value::Text(code), Shape::Code) if fits_literal(code) => format!("'''\n{code}'''"),
        (Value::List(_), Shape::Table) => format!("{{ {} }}", write_pairs(value).join(", ")),
        (Value::List(_), Shape::Bilingual) => {
            let texts = Vec::<String>::from_value(Some(value));
            let given =
                Bilingual::LANGUAGES.iter().zip(&texts).filter(|(_, text)| !text.is_empty());
            let pairs: Vec<_> =
                given.map(|(lang, text)| format!("{lang} = {}", quote(text))).collect();
            format!("{{ {} }}", pairs.join(", "))
        }
        (Value::Text(words), _) => quote(words),
        (Value::List(items), Shape::Nth) if items.is_empty() => quote("all"),
        (Value::List(items), Shape::Nth) if items.len() == 1 => write_value(shape, &items[0]),
        (Value::List(items), _) => {
            let shape = if let Shape::List(item) = shape { *item } else { shape };
            format!(
                "[{}]",
                items.iter().map(|item| write_value(shape, item)).collect::<Vec<_>>().join(", ")
            )
        }
    }
}

/// Each `"key" = "text"` of a [`Shape::Table`].
pub fn write_pairs(table: &Value) -> Vec<String> {
    let pairs = Vec::<Vec<String>>::from_value(Some(table));
    pairs.iter().map(|pair| format!("{} = {}", quote(&pair[0]), quote(&pair[1]))).collect()
}

/// Whether TOML can hold this text between `'''`, where nothing is escaped.
fn fits_literal(text: &str) -> bool {
    !text.contains("'''") && !text.contains(|c: char| c.is_control() && c != '\n' && c != '\t')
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

impl fmt::Debug for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let keys = self
            .iter()
            .map(|(spec, value)| format!("{} = {}", spec.key, write_value(spec.shape, value)));
        write!(formatter, "{{ {} }}", keys.collect::<Vec<_>>().join(", "))
    }
}

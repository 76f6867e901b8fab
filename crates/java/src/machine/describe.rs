//! A stopped thread's variables, as a debugger shows them. No code is run for it.

use super::{Memory, Thread, Value, code_of};
use crate::program::{ARRAY, Program};

const MAX_CHARACTERS: usize = 48;
const MAX_PARTS: usize = 3;
const MAX_LEVELS: usize = 2;

impl Thread {
    /// The variables that are in scope at [`Self::line`], each with a short form of its value.
    pub fn variables(&self, program: &Program, memory: &Memory) -> Vec<(String, String)> {
        let Some((frame, _)) = self.own_frames(program).next() else { return Vec::new() };
        let variables = code_of(program, frame.function).variables.iter();
        variables
            .filter(|variable| variable.scope.contains(&frame.next.saturating_sub(1)))
            .map(|variable| {
                let value = &self.stack[(frame.base + variable.slot) as usize];
                (
                    program.string(variable.name).to_string(),
                    self.describe(value, program, memory, 0),
                )
            })
            .collect()
    }

    fn describe(&self, value: &Value, program: &Program, memory: &Memory, level: usize) -> String {
        let object = match value {
            Value::Null => return "null".to_owned(),
            Value::Primitive(value) => return value.to_string(),
            Value::Boxed(value) => return value.to_string(),
            Value::String(text) => {
                let start: String = text.chars().take(MAX_CHARACTERS).collect();
                return format!("\"{start}{}\"", if start.len() < text.len() { "…" } else { "" });
            }
            Value::Object(reference) => self.object(*reference, memory),
        };
        let class = program.class(object.class);
        let is_enum = class.ancestors.iter().any(|id| program.class(*id).name == "Enum");
        if let Some(name) = object.values.first().and_then(Value::as_str).filter(|_| is_enum) {
            return name.to_owned();
        }
        // The library hides its own fields behind a `$`.
        let is_shown = |(index, value): &(usize, &Value)| {
            let field = class.fields.get(*index);
            **value != Value::Null
                && field.is_none_or(|field| !program.string(field.name).starts_with('$'))
        };
        let shown = object.values.iter().enumerate().filter(is_shown);
        let mut parts: Vec<String> = shown
            .take(if level < MAX_LEVELS { MAX_PARTS + 1 } else { 0 })
            .map(|(_, value)| self.describe(value, program, memory, level + 1))
            .collect();
        if let Some(more) = parts.get_mut(MAX_PARTS) {
            *more = "…".to_owned();
        }
        let name = class.name.trim_start_matches('$');
        match parts.join(", ") {
            parts if object.class == ARRAY => format!("[{parts}]"),
            parts if parts.is_empty() => name.to_owned(),
            parts => format!("{name}({parts})"),
        }
    }
}

//! A JSON Schema of scenario files, for editors. It offers the usual spelling of each name, and the
//! reader takes more.

use anyhow::Result;
use halfwheel_shop::settings::consumer::described_as;
use halfwheel_shop::settings::part;
use halfwheel_shop::vocabulary;
use halfwheel_sim::scenario::variant::VARIANTS;
use halfwheel_sim::scenario::{
    Bilingual, List, Scenario, Shape, Spec, Value, Vocabulary, duration,
};
use halfwheel_text::{Lang, Words};
use serde_json::{Map, Value as Json, json};

use crate::Folder;
use crate::settings::{list_named, tables};

/// Numbers, each with a unit.
const DURATION: &str = r"^\s*[-+]?\s*(0|([0-9.]+\s*[^0-9.\s]+\s*)+)$";

pub fn bake(dist: &Folder) -> Result<()> {
    dist.write("schema.json", serde_json::to_string_pretty(&schema())?)
}

fn schema() -> Json {
    let words = Lang::ALL.map(Words::built_in);
    let mut properties = plain_keys(&words);
    for list in part::lists() {
        properties.insert(list.name.into(), entries(list, &words));
    }
    let mut schema = object(properties);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Halfwheel scenario".into();
    schema
}

/// The top level and its tables, which is also what a variant may override.
fn plain_keys(words: &[Words]) -> Map<String, Json> {
    let mut properties = keys_of("", words);
    for table in
        tables().into_iter().filter(|table| !table.is_empty() && list_named(table).is_none())
    {
        properties.insert(table.into(), object(keys_of(table, words)));
    }
    properties
}

fn entries(list: &List, words: &[Words]) -> Json {
    let mut properties = keys_of(list.name, words);
    if list.name == VARIANTS.name {
        properties.extend(plain_keys(words));
    }
    json!({ "type": "array", "maxItems": list.max_entries, "items": object(properties) })
}

fn object(properties: Map<String, Json>) -> Json {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn keys_of(table: &str, words: &[Words]) -> Map<String, Json> {
    part::settings()
        .filter(|spec| spec.table() == table)
        .map(|spec| (spec.name().into(), key(spec, words)))
        .collect()
}

fn key(spec: &Spec, words: &[Words]) -> Json {
    let mut lines: Vec<_> = words
        .iter()
        .map(|words| words.get(&format!("setting.{}.help", described_as(spec))))
        .collect();
    lines.extend((!spec.real_name.is_empty()).then(|| spec.real_name.into()));
    let mut schema = of_shape(spec.shape);
    schema["description"] = lines.join("\n").into();
    if let Some(default) = spec.default(&Scenario::default()) {
        schema["default"] = of_value(spec.shape, &default);
    }
    schema
}

fn of_shape(shape: Shape) -> Json {
    match shape {
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::Number { min, max } => json!({ "type": "integer", "minimum": min, "maximum": max }),
        Shape::Duration { .. } => {
            json!({ "anyOf": [{ "type": "string", "pattern": DURATION }, { "const": 0 }] })
        }
        Shape::Text => json!({ "type": ["string", "integer"] }),
        Shape::Bilingual => {
            let languages = Bilingual::LANGUAGES.map(|lang| (lang.into(), of_shape(Shape::Text)));
            json!({ "anyOf": [of_shape(Shape::Text), object(languages.into_iter().collect())] })
        }
        Shape::Name(Vocabulary::Row) => {
            let event = json!({ "type": "string", "pattern": "^event:" });
            json!({ "anyOf": [of_shape(Shape::Name(Vocabulary::StepOrMessage)), event] })
        }
        Shape::Code => json!({ "type": "string" }),
        Shape::Table => {
            json!({ "type": "object", "additionalProperties": { "type": ["string", "object"] } })
        }
        Shape::Name(vocabulary @ (Vocabulary::Step | Vocabulary::StepOrMessage)) => {
            json!({ "anyOf": [{ "enum": vocabulary::names(vocabulary) }, { "type": "string", "pattern": "^line:[0-9]+$" }] })
        }
        Shape::Choice(names) => json!({ "enum": names }),
        // A scenario may have more instances, and nodes of its own.
        Shape::Name(Vocabulary::Node) => {
            json!({ "type": "string", "examples": vocabulary::names(Vocabulary::Node) })
        }
        Shape::Name(vocabulary) => json!({ "enum": vocabulary::names(vocabulary) }),
        Shape::Nth => {
            let ordinal = json!({ "type": "integer", "minimum": 1 });
            let list = json!({ "type": "array", "minItems": 1, "items": ordinal });
            json!({ "anyOf": [ordinal, list, { "const": "all" }] })
        }
        Shape::List(item) => json!({ "type": ["array", "string"], "items": of_shape(*item) }),
    }
}

fn of_value(shape: Shape, value: &Value) -> Json {
    match (value, shape) {
        (Value::Flag(flag), _) => json!(flag),
        (Value::Choice(index), Shape::Choice(names)) => json!(names[usize::from(*index)]),
        (Value::Choice(index), _) => json!(index),
        (Value::Number(number), _) => json!(number),
        (Value::Duration(millis), _) => json!(duration::print(*millis)),
        (Value::Text(text), _) => json!(text),
        (Value::List(items), Shape::List(item)) => {
            items.iter().map(|value| of_value(*item, value)).collect()
        }
        (Value::List(items), _) => items.iter().map(|value| of_value(shape, value)).collect(),
    }
}

//! Java values in the columns of a row, which are numbers. A text is kept aside under its hash, so
//! rows stay small to copy and equal texts are equal cells.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use halfwheel_java::{Primitive, Value};
use halfwheel_sim::key::KeyWriter;

const TEXT: i64 = 1;
const INT: i64 = 2;
const LONG: i64 = 3;
const FLAG: i64 = 4;

static TEXTS: Mutex<BTreeMap<i64, Arc<str>>> = Mutex::new(BTreeMap::new());

/// A value's kind, which is never 0, and its content.
pub type Cell = (i64, i64);

pub fn cell_of(value: &Value) -> Cell {
    match (value, value.primitive()) {
        (Value::String(text), _) => (TEXT, keep(text)),
        (_, Some(Primitive::Boolean(flag))) => (FLAG, flag.into()),
        (_, Some(Primitive::Int(number))) => (INT, number.into()),
        _ => (LONG, value.as_long().unwrap_or(0)),
    }
}

/// A column compares numbers by their values, whatever their Java types.
pub fn are_equal(one: Cell, other: Cell) -> bool {
    let widened = |(kind, content)| (if kind == INT { LONG } else { kind }, content);
    widened(one) == widened(other)
}

pub fn value_in((kind, content): Cell) -> Value {
    match kind {
        TEXT => text(content).into(),
        FLAG => (content != 0).into(),
        INT => (content as i32).into(),
        _ => content.into(),
    }
}

pub(super) fn hash(text: &str) -> i64 {
    let mut writer = KeyWriter::default();
    text.hash(&mut writer);
    writer.finish() as i64
}

pub(super) fn keep(text: &Arc<str>) -> i64 {
    let hash = hash(text);
    TEXTS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(hash)
        .or_insert_with(|| text.clone());
    hash
}

/// A new string, as one that comes from a database is.
pub(super) fn text(hash: i64) -> String {
    TEXTS.lock().unwrap_or_else(PoisonError::into_inner)[&hash].to_string()
}

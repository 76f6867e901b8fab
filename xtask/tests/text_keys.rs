//! The text keys and the sources agree. A key with no text would be shown as itself, and a text
//! with no use would still be downloaded.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use halfwheel_spring::built_in::{FILES, mark};
use halfwheel_text::{Lang, source};
use walkdir::WalkDir;

/// Names of queues, of a file and of Kafka's settings that only look like keys.
const REAL_NAMES: [&str; 7] = [
    "group.id",
    "group.instance.id",
    "lesson.toml",
    "stock.dlq",
    "stock.queue",
    "timeouts.dlq",
    "timeouts.queue",
];

fn keys() -> BTreeSet<&'static str> {
    let records = source(Lang::En).split('\u{1e}');
    records.filter_map(|record| Some(record.split_once('\t')?.0)).collect()
}

/// The quoted strings of the product's sources that could be a key, or a format for keys, and
/// the keys in the marks of the built-in Java.
fn literals() -> BTreeSet<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let crates = fs::read_dir(root.join("crates")).unwrap().map(|entry| entry.unwrap().path());
    let packages = crates.chain([root.join("xtask/bake"), root]);
    let entries = packages.flat_map(|package| WalkDir::new(package.join("src")));
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let is_in_a_key = |c: char| c.is_ascii_alphanumeric() || "._-{}".contains(c);
    let mut literals = BTreeSet::new();
    for file in files {
        let text = fs::read_to_string(file.path()).unwrap();
        let pieces = text.split('"').filter(|piece| piece.chars().all(is_in_a_key));
        literals.extend(pieces.map(String::from));
    }
    let marks = FILES.iter().flat_map(|file| file.lines()).map(mark);
    literals.extend(marks.flat_map(|mark| [mark.yes, mark.no]).flatten().map(String::from));
    literals
}

/// Whether a format such as `start.{id}.title` can give a key.
fn can_give(format: &str, key: &str) -> bool {
    let Some((head, rest)) = format.split_once('{') else { return format == key };
    let (Some((_, tail)), Some(key)) = (rest.split_once('}'), key.strip_prefix(head)) else {
        return false;
    };
    (0..=key.len()).any(|length| can_give(tail, &key[length..]))
}

#[test]
fn every_text_is_used() {
    let literals = literals();
    let has_family = |literal: &&String| literal.split('{').next().unwrap().contains('.');
    let formats: Vec<_> =
        literals.iter().filter(|one| one.contains('{')).filter(has_family).collect();
    let is_used = |key: &str| {
        // An event has one name for its label and its sentence.
        let key = key.strip_prefix("neutral.").unwrap_or(key);
        let of_event = key.strip_suffix(".label").or(key.strip_suffix(".say"));
        literals.contains(key)
            || of_event.is_some_and(|event| literals.contains(event))
            || formats.iter().any(|format| can_give(format, key))
    };
    let unused: Vec<_> = keys().into_iter().filter(|key| !is_used(key)).collect();
    assert_eq!(unused, [""; 0]);
}

#[test]
fn every_key_in_the_sources_has_a_text() {
    let keys = keys();
    let families: BTreeSet<_> = keys.iter().filter_map(|key| key.split('.').next()).collect();
    let looks_like_a_key = |literal: &str| {
        let Some((family, rest)) = literal.split_once('.') else { return false };
        families.contains(family) && !literal.ends_with('.') && !rest.contains('{')
    };
    let is_known = |literal: &str| {
        // A key of `[[consumer]]` has the words of the one in `[stock]`.
        let setting = literal.replace("consumer.", "stock.");
        let spellings = [
            literal.into(),
            format!("{literal}.label"),
            format!("setting.{literal}.label"),
            format!("setting.{setting}.label"),
        ];
        REAL_NAMES.contains(&literal) || spellings.iter().any(|key| keys.contains(key.as_str()))
    };
    let mut missing = literals();
    missing.retain(|literal| looks_like_a_key(literal) && !is_known(literal));
    assert_eq!(missing, BTreeSet::new());
}

//! Splits `text/*.toml` into a file per language. A missing translation or placeholder fails the
//! build.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

const LANGUAGES: [&str; 2] = ["en", "zh"];

fn main() {
    println!("cargo::rerun-if-changed=text");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    pack(Path::new("text"), &out);
}

fn pack(folder: &Path, out: &Path) {
    let mut texts = BTreeMap::new();
    let entries = std::fs::read_dir(folder).expect("the crate has its text");
    let files = entries.map(|entry| entry.expect("the folder can be listed").path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "toml")) {
        let source = std::fs::read_to_string(&file)
            .unwrap_or_else(|error| panic!("{}: {error}", file.display()))
            .replace("\r\n", "\n");
        let table =
            DeTable::parse(&source).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        if let Err(problem) = flatten("", table.get_ref(), &mut texts) {
            panic!("{}: {problem}", file.display());
        }
    }
    for (index, language) in LANGUAGES.iter().enumerate() {
        let records: String =
            texts.iter().map(|(key, pair)| format!("{key}\t{}\u{1e}", pair[index])).collect();
        std::fs::write(out.join(format!("{language}.txt")), records).expect("OUT_DIR is writable");
    }
}

fn flatten(
    prefix: &str,
    table: &DeTable,
    texts: &mut BTreeMap<String, [String; 2]>,
) -> Result<(), String> {
    for (name, value) in table {
        let key = format!("{prefix}{}", name.get_ref());
        let pair = match value.get_ref() {
            DeValue::Table(inner) => {
                flatten(&format!("{key}."), inner, texts)?;
                continue;
            }
            DeValue::String(listing) if key.starts_with("code.") => {
                [listing.to_string(), listing.to_string()]
            }
            DeValue::Array(items) => {
                match items.iter().map(|item| item.get_ref().as_str()).collect::<Vec<_>>()[..] {
                    [Some(english), Some(chinese)] => [english.into(), chinese.into()],
                    _ => return Err(format!("{key} needs one English and one Chinese text")),
                }
            }
            _ => return Err(format!("{key} needs one English and one Chinese text")),
        };
        if !key.starts_with("code.") && placeholders(&pair[0]) != placeholders(&pair[1]) {
            return Err(format!("{key} has different placeholders in English and Chinese"));
        }
        if texts.insert(key.clone(), pair).is_some() {
            return Err(format!("{key} is defined in another file too"));
        }
    }
    Ok(())
}

fn placeholders(text: &str) -> BTreeSet<&str> {
    let names = text.split('{').skip(1).filter_map(|rest| rest.split(['}', '|']).next());
    names.filter(|name| name.starts_with(|c: char| c.is_ascii_lowercase())).collect()
}

//! Lists the files in the chapters' folders, whose names start with a number.

use std::error::Error;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=.");
    let is_chapter = |entry: &DirEntry| {
        entry.file_name().to_string_lossy().starts_with(|c: char| c.is_ascii_digit())
    };
    let mut items = String::new();
    for entry in WalkDir::new(".")
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|e| e.depth() != 1 || is_chapter(e))
    {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "md" || extension == "toml") {
            let name = path.strip_prefix(".")?.to_string_lossy().replace('\\', "/");
            items += &format!("({name:?}, {:?}),\n", std::fs::read_to_string(&path)?);
        }
    }
    Ok(std::fs::write(
        Path::new(&std::env::var("OUT_DIR")?).join("files.rs"),
        format!("&[{items}]"),
    )?)
}

//! Packs the starting points and the Java examples into the crate.

mod examples;
mod starts;

use std::path::{Path, PathBuf};

fn main() {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=starts");
    starts::list(Path::new("starts"), &out);
    println!("cargo::rerun-if-changed=java-examples");
    examples::list(Path::new("java-examples"), &out);
}

/// The entries of a folder, in order of name.
fn children(folder: &Path) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<PathBuf> =
        entries.map(|entry| entry.expect("the folder can be listed").path()).collect();
    paths.retain(|path| {
        path.is_dir() || path.extension().is_some_and(|extension| extension == "toml")
    });
    paths.sort();
    paths
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path)
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        .replace("\r\n", "\n")
}

/// The name of a file or a folder, without the number in front.
fn name(path: &Path) -> &str {
    let stem = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    stem.split_once('-')
        .unwrap_or_else(|| panic!("{} needs a number and a dash in front", path.display()))
        .1
}

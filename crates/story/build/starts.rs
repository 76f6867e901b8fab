//! Lists `starts/<NN>-<group>/<NN>-<id>.toml` as Rust.

use std::path::Path;

pub fn list(folder: &Path, out: &Path) {
    let mut items = String::new();
    for group in crate::children(folder) {
        for file in crate::children(&group) {
            let group = name(&group);
            let id = name(&file);
            let text = crate::read(&file);
            items += &format!("Start {{ group: {group:?}, id: {id:?}, text: {text:?} }},\n");
        }
    }
    std::fs::write(out.join("starts.rs"), format!("&[{items}]")).expect("OUT_DIR is writable");
}

fn name(path: &Path) -> &str {
    let stem = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    stem.split_once('-')
        .unwrap_or_else(|| panic!("{} needs a number and a dash in front", path.display()))
        .1
}

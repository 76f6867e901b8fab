//! Lists `starts/<NN>-<group>/<NN>-<id>.toml` as Rust.

use std::path::Path;

pub fn list(folder: &Path, out: &Path) {
    let mut items = String::new();
    for group in crate::children(folder) {
        for file in crate::children(&group) {
            let group = crate::name(&group);
            let id = crate::name(&file);
            let text = crate::read(&file);
            items += &format!("Start {{ group: {group:?}, id: {id:?}, text: {text:?} }},\n");
        }
    }
    std::fs::write(out.join("starts.rs"), format!("&[{items}]")).expect("OUT_DIR is writable");
}

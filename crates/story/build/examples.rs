//! Lists `java-examples/<NN>-<id>/` as Rust.

use std::path::Path;

pub fn list(folder: &Path, out: &Path) {
    let mut items = String::new();
    for example in crate::children(folder) {
        let id = crate::name(&example);
        let code = ["flawed.java", "fixed.java"].map(|file| crate::read(&example.join(file)));
        let settings = Some(example.join("scenario.toml")).filter(|file| file.is_file());
        let settings = settings.map(|file| crate::read(&file)).unwrap_or_default();
        items += &format!("Example {{ id: {id:?}, code: {code:?}, settings: {settings:?} }},\n");
    }
    std::fs::write(out.join("examples.rs"), format!("&[{items}]")).expect("OUT_DIR is writable");
}

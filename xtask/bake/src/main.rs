//! Writes what the site needs from our own crates. It is apart from the xtask so that the xtask still compiles, and
//! can say what is wrong, when they do not.

mod folder;
mod text;

use anyhow::{Result, bail};

use folder::Folder;

/// Each writes its files into `dist/`, which by then has `index.html`.
const SITE: &[fn(&Folder) -> Result<()>] = &[text::bake];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (steps, folder) = match arguments.as_slice() {
        [what, folder] if what == "site" => (SITE, Folder::at(folder)),
        _ => bail!("usage: halfwheel-bake site FOLDER"),
    };
    steps.iter().try_for_each(|step| step(&folder))
}

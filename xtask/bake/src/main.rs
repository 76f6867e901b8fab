//! Writes what the site needs from our own crates. It is apart from the xtask so that the xtask
//! still compiles, and can say what is wrong, when they do not.

mod compare;
mod course;
mod first_picture;
mod folder;
mod opening;
mod pictures;
mod reference;
mod schema;
mod settings;
mod text;

use anyhow::{Result, bail};
use folder::Folder;

type BakeStep = fn(&Folder) -> Result<()>;

/// Each step writes files of the site.
const SITE: &[BakeStep] =
    &[first_picture::bake, opening::bake, text::bake, course::bake, schema::bake];

/// The files of the site that take long to compute, which a quick build reuses.
const COMPARE: &[BakeStep] = &[compare::bake];

/// Each step rewrites what is generated in `docs/`.
const DOCS: &[BakeStep] = &[reference::bake, pictures::bake_opening];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (steps, folder) = match arguments.as_slice() {
        [what, folder] if what == "site" => (SITE, Folder::at(folder)),
        [what, folder] if what == "compare" => (COMPARE, Folder::at(folder)),
        [what, folder] if what == "docs" => (DOCS, Folder::at(folder)),
        _ => bail!("usage: halfwheel-bake site|compare|docs FOLDER"),
    };
    steps.iter().try_for_each(|step| step(&folder))
}

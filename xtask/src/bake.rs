//! Runs `halfwheel-bake`, which computes the site's data files and its first picture.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::cache::Cache;
use crate::layout::{Finish, PAGE};
use crate::shell::{Run, cargo, copy_folder};

/// What the Compare tables are computed from and worded by. A quick build keeps the tables while
/// these stay the same, since their searches take longer than all the rest.
const COMPARE_SOURCES: [&str; 9] = [
    "crates/wheel/src",
    "crates/sim/src",
    "crates/systems/src",
    "crates/shop/src",
    "crates/text/text/compare.toml",
    "crates/view/src/compare.rs",
    "crates/view/src/rich.rs",
    "xtask/bake/src/compare",
    "xtask/bake/src/main.rs",
];

pub fn run(site: &Path, finish: Finish, cache: &Cache) -> Result<()> {
    let shipped = finish == Finish::Shipped;
    // Optimised, the Compare page's searches go a fault deeper.
    let (build, folder) = match finish {
        Finish::Shipped => ("build --package halfwheel-bake --release", "release"),
        // Asking for what the native tests ask for reuses their libraries. It also builds the
        // commands that some browser tests compare the page with.
        Finish::Tested => ("build --workspace --exclude halfwheel-page --all-targets", "debug"),
        Finish::Quick { .. } => ("build --package halfwheel-bake", "debug"),
    };
    cargo(build).run()?;
    let program = cache.target().join(folder).join(format!("halfwheel-bake{EXE_SUFFIX}"));
    let bake = |what: &str, inputs: &[&Path]| {
        let fill = |folder: &Path| Command::new(&program).arg(what).arg(folder).run();
        copy_folder(&cache.folder(what, inputs, fill)?, site)
    };

    bake("site", &[&program, Path::new(PAGE), Path::new("lessons")])?;
    if shipped {
        bake("compare", &[&program])
    } else {
        bake("compare", &COMPARE_SOURCES.map(Path::new))
    }
}

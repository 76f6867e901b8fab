//! Minifies and bundles JavaScript and CSS for the oldest supported browsers.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::layout::FLOOR;
use crate::shell::{Run, files_below, npm_tool};

/// The same browsers as `browserslist` in `package.json`, which the linters read.
const OLDEST_BROWSERS: &str = "chrome100,firefox102,safari15.4,ios15.4";

fn esbuild(target: &str) -> Result<Command> {
    let mut esbuild = npm_tool("esbuild")?;
    esbuild.args(["--minify", "--charset=utf8", "--log-level=warning"]);
    esbuild.arg(format!("--target={target}"));
    // What esbuild cannot rewrite for a target would otherwise be only a warning, or a surprise.
    esbuild.args(["--log-override:unsupported-regexp=error"]);
    esbuild.args(["--log-override:unsupported-css-nesting=error"]);
    Ok(esbuild)
}

pub fn minify(site: &Path) -> Result<()> {
    let files = files_below(site)?
        .into_iter()
        .filter(|name| name.ends_with(".js") || name.ends_with(".css"));
    // The script that turns older browsers away must be one that they can parse.
    let (floor, others): (Vec<_>, Vec<_>) = files.partition(|name| name == FLOOR);
    for (names, target) in [(floor, "es5"), (others, OLDEST_BROWSERS)] {
        esbuild(target)?
            .args(names.iter().map(|name| site.join(name)))
            .args(["--allow-overwrite", &format!("--outdir={}", site.display())])
            .run()?;
    }
    Ok(())
}

/// A classic script that holds a module and what it imports.
pub fn bundle(module: &str) -> Result<String> {
    esbuild(OLDEST_BROWSERS)?.args(["--bundle", module]).text()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_linters_and_esbuild_have_the_same_oldest_browsers() {
        let package: serde_json::Value =
            serde_json::from_str(include_str!("../../package.json")).unwrap();
        let queries = package["browserslist"].as_array().unwrap().iter();
        let targets: Vec<_> =
            queries.map(|query| query.as_str().unwrap().replace(" >= ", "")).collect();
        assert_eq!(targets.join(","), OLDEST_BROWSERS);
    }
}

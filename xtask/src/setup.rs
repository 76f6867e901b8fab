//! Installs what is missing. Each function does nothing when there is nothing to do.

use std::path::Path;

use anyhow::{Context, Result};

use crate::shell::{Run, cargo, program, read, write};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

pub fn wasm_target() -> Result<()> {
    let libraries =
        program("rustc")?.args(["--print", "target-libdir", "--target", WASM_TARGET]).text()?;
    if Path::new(libraries.trim()).is_dir() {
        return Ok(());
    }
    rustup(&["target", "add", WASM_TARGET])
}

pub fn linters() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if !cargo(subcommand).arg("--version").output()?.status.success() {
            rustup(&["component", "add", component])?;
        }
    }
    Ok(())
}

pub fn npm_packages() -> Result<()> {
    const INSTALLED_FROM: &str = "node_modules/.installed-from";
    let lock = read("package-lock.json")?;
    if read(INSTALLED_FROM).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    let mut npm = program("npm").context("Halfwheel is built with Node.js 20.19 or later")?;
    npm.args(["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]).run()?;
    write(INSTALLED_FROM, lock)
}

pub fn browser() -> Result<()> {
    npm_packages()?;
    program("node")?.arg("tests/browser/support/install.js").run()
}

fn rustup(arguments: &[&str]) -> Result<()> {
    let install = || program("rustup")?.args(arguments).run();
    install()
        .with_context(|| format!("this Rust lacks {}, and rustup could not add it", arguments[2]))
}

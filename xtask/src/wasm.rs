//! Compiles the page to WebAssembly, with the JavaScript that binds it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use wasm_bindgen_cli_support::Bindgen;

use crate::setup::WASM_TARGET;
use crate::shell::{Run, cargo, npm_tool, read_text, write};
use crate::site::Finish;
use crate::split::split;

pub const MODULE: &str = "halfwheel.wasm";
const LATER_MODULE: &str = "later.wasm";
const EMPTY_MODULE: &[u8] = b"\0asm\x01\0\0\0";
pub const BINDINGS: &str = "bindings.js";
/// The JavaScript that the module calls and that is written by hand.
const OWN_BINDINGS: &str = "src/browser/files.js";

/// What Rust's WebAssembly target may use. The section that says so is stripped before `wasm-opt`
/// sees the module.
const FEATURES: [&str; 6] = [
    "bulk-memory",
    "multivalue",
    "mutable-globals",
    "nontrapping-float-to-int",
    "reference-types",
    "sign-ext",
];
/// A second round finds what the first one opened up. The low addresses are the far end of Rust's
/// stack.
const SHRINKING: [&str; 5] =
    ["--low-memory-unused", "--zero-filled-memory", "-Oz", "-Oz", "--strip-debug"];

/// Writes the bindings, and returns the module.
pub fn build(dist: &Path, finish: Finish) -> Result<Vec<u8>> {
    let shipped = finish == Finish::Shipped;
    let compiled = compile(if shipped { "site" } else { "quick" })?;
    // A classic script, since modules load neither from a file nor in a sandbox.
    let mut output = Bindgen::new()
        .input_path(compiled)
        .no_modules(true)?
        .typescript(false)
        .omit_default_module_path(true)
        .remove_name_section(shipped)
        .remove_producers_section(true)
        .generate_output()?;
    write(dist.join(BINDINGS), output.js().to_owned() + &read_text(OWN_BINDINGS)?)?;

    Ok(output.wasm_mut().emit_wasm())
}

/// `dist` must hold the rest of the site.
pub fn write_modules(whole: Vec<u8>, dist: &Path, finish: Finish) -> Result<()> {
    let paths = [MODULE, LATER_MODULE].map(|name| dist.join(name));
    if finish == Finish::Quick {
        return write(&paths[0], whole).and(write(&paths[1], EMPTY_MODULE));
    }
    for (path, module) in paths.iter().zip(split(&whole, dist)?) {
        write(path, module)?;
        let features = FEATURES.map(|feature| format!("--enable-{feature}"));
        npm_tool("wasm-opt")?.args(features).args(SHRINKING).arg(path).arg("-o").arg(path).run()?;
    }
    Ok(())
}

fn compile(profile: &str) -> Result<PathBuf> {
    let mut build = cargo(&format!(
        "build --package halfwheel-page --target {WASM_TARGET} --profile {profile}"
    ));
    // Panic messages name their source files, and a site should not publish its builder's home
    // folder.
    if let Ok(home) = std::env::var("CARGO_HOME") {
        let flags = json!([format!("--remap-path-prefix={home}=")]);
        build.arg("--config").arg(format!("target.{WASM_TARGET}.rustflags={flags}"));
    }
    build.run()?;
    let metadata: Value =
        serde_json::from_str(&cargo("metadata --no-deps --format-version 1").text()?)?;
    let target =
        metadata["target_directory"].as_str().context("cargo names no target directory")?;
    Ok([target, WASM_TARGET, profile, "halfwheel_page.wasm"].iter().collect())
}

//! Compiles the page to WebAssembly, with the JavaScript that binds it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use wasm_bindgen_cli_support::Bindgen;

use crate::setup::WASM_TARGET;
use crate::shell::{Run, cargo, npm_tool, program, read_text, write};
use crate::site::Finish;
use crate::split::split;

pub const MODULE: &str = "halfwheel.wasm";
const LATER_MODULE: &str = "later.wasm";
const EMPTY_MODULE: &[u8] = b"\0asm\x01\0\0\0";
pub const BINDINGS: &str = "bindings.js";
/// The JavaScript that the module calls and that is written by hand.
const OWN_BINDINGS: &str = "src/browser/files.js";

/// Older ones do not know the instructions that Rust now emits.
const OLDEST_WASM_OPT: u32 = 121;
/// What Rust's WebAssembly target may use. The section that says so is stripped before `wasm-opt` sees the module.
const FEATURES: [&str; 6] =
    ["bulk-memory", "multivalue", "mutable-globals", "nontrapping-float-to-int", "reference-types", "sign-ext"];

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
        wasm_opt()?.args(features).args(["-Oz", "--strip-debug"]).arg(path).arg("-o").arg(path).run()?;
    }
    Ok(())
}

fn compile(profile: &str) -> Result<PathBuf> {
    cargo(&format!("build --package halfwheel-page --target {WASM_TARGET} --profile {profile}")).run()?;
    let metadata: Value = serde_json::from_str(&cargo("metadata --no-deps --format-version 1").text()?)?;
    let target = metadata["target_directory"].as_str().context("cargo names no target directory")?;
    Ok([target, WASM_TARGET, profile, "halfwheel_page.wasm"].iter().collect())
}

/// A native one on the `PATH` is several times faster than the one from npm.
fn wasm_opt() -> Result<Command> {
    let said = program("wasm-opt").and_then(|mut native| native.arg("--version").text()).unwrap_or_default();
    let version = said.split_whitespace().find_map(|word| word.parse::<u32>().ok());
    if version >= Some(OLDEST_WASM_OPT) { program("wasm-opt") } else { npm_tool("wasm-opt") }
}

//! Compiles the page to WebAssembly, with the JavaScript that binds it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use wasm_bindgen_cli_support::Bindgen;

use crate::setup::WASM_TARGET;
use crate::shell::{Run, cargo, npm_tool, program, read_text, write};
use crate::site::Finish;

pub const MODULE: &str = "halfwheel.wasm";
pub const BINDINGS: &str = "bindings.js";
/// The JavaScript that the module calls and that is written by hand.
const OWN_BINDINGS: &str = "src/browser/files.js";

/// Older ones do not know the instructions that Rust now emits.
const OLDEST_WASM_OPT: u32 = 121;
/// What Rust's WebAssembly target may use. The section that says so is stripped before `wasm-opt` sees the module.
const FEATURES: [&str; 6] =
    ["bulk-memory", "multivalue", "mutable-globals", "nontrapping-float-to-int", "reference-types", "sign-ext"];

pub fn build(dist: &Path, finish: Finish) -> Result<()> {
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

    let module = dist.join(MODULE);
    write(&module, output.wasm_mut().emit_wasm())?;
    if shipped {
        let features = FEATURES.map(|feature| format!("--enable-{feature}"));
        wasm_opt()?.args(features).args(["-Oz", "--strip-debug"]).arg(&module).arg("-o").arg(&module).run()?;
    }
    Ok(())
}

fn compile(profile: &str) -> Result<PathBuf> {
    let build = format!("build --package halfwheel-page --target {WASM_TARGET} --profile {profile}");
    cargo(&build).run()?;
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

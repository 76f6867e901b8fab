//! Compiles the page and the worker to WebAssembly, each with the JavaScript that binds it.

use std::path::Path;

use anyhow::Result;
use serde_json::json;
use wasm_bindgen_cli_support::Bindgen;

use crate::cache::Cache;
use crate::layout::{Finish, PAGE_MODULE, PAGE_SCRIPT, WORKER_MODULE, WORKER_SCRIPT};
use crate::setup::WASM_TARGET;
use crate::shell::{Run, cargo, files_below, npm_tool, read, read_text, write};

struct Module {
    package: &'static str,
    /// The names in the site of the module and of its script.
    name: &'static str,
    script: &'static str,
    /// The file or folder whose JavaScript follows the generated bindings in that script.
    own_scripts: &'static str,
}

const MODULES: [Module; 2] = [
    Module {
        package: "halfwheel-page",
        name: PAGE_MODULE,
        script: PAGE_SCRIPT,
        own_scripts: "src",
    },
    Module {
        package: "halfwheel-worker",
        name: WORKER_MODULE,
        script: WORKER_SCRIPT,
        own_scripts: "public/worker.js",
    },
];

/// The features that the oldest supported browsers have. `wasm-opt` refuses a module that uses
/// another, and `floor.js` tests for these.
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
/// The section in which the compiler lists the features that it may use, which would widen those above.
const FEATURES_SECTION: &str = "target_features";

pub fn build(site: &Path, finish: Finish, cache: &Cache) -> Result<()> {
    for module in MODULES {
        compile(module.package, finish)?;
        let compiled = cache
            .target()
            .join(WASM_TARGET)
            .join(profile(finish))
            .join(module.package.replace('-', "_") + ".wasm");
        let bound = cache.folder(module.package, &[&compiled], |folder| {
            bind(&module, &compiled, folder, finish)
        })?;
        write(site.join(module.name), read(bound.join(module.name))?)?;
        let bindings = read_text(bound.join(module.script))?;
        write(site.join(module.script), bindings + &own_scripts(module.own_scripts)?)?;
    }
    Ok(())
}

fn profile(finish: Finish) -> &'static str {
    if finish == Finish::Shipped { "site" } else { "quick" }
}

/// Each package is built alone, so that neither gets features that only the other asks for.
fn compile(package: &str, finish: Finish) -> Result<()> {
    let mut build = cargo(&format!(
        "build --package {package} --target {WASM_TARGET} --profile {}",
        profile(finish)
    ));
    // Panic messages name their source files, and a site should not publish its builder's home
    // folder.
    if let (Finish::Shipped, Ok(home)) = (finish, std::env::var("CARGO_HOME")) {
        let flags = json!([format!("--remap-path-prefix={home}=")]);
        build.arg("--config").arg(format!("target.{WASM_TARGET}.rustflags={flags}"));
    }
    build.run()
}

fn bind(module: &Module, compiled: &Path, folder: &Path, finish: Finish) -> Result<()> {
    let shipped = finish == Finish::Shipped;
    // A classic script, since modules load neither from a file nor in a sandbox.
    let mut output = Bindgen::new()
        .input_path(compiled)
        .no_modules(true)?
        .typescript(false)
        .omit_default_module_path(true)
        .remove_name_section(shipped)
        .remove_producers_section(true)
        .generate_output()?;
    write(folder.join(module.script), output.js())?;
    output.wasm_mut().customs.remove_raw(FEATURES_SECTION);
    let path = folder.join(module.name);
    write(&path, output.wasm_mut().emit_wasm())?;
    if shipped { shrink(&path) } else { Ok(()) }
}

fn shrink(module: &Path) -> Result<()> {
    npm_tool("wasm-opt")?
        .arg("--mvp-features")
        .args(FEATURES.map(|feature| format!("--enable-{feature}")))
        .args(SHRINKING)
        .arg(module)
        .arg("-o")
        .arg(module)
        .run()
}

fn own_scripts(path: &str) -> Result<String> {
    if Path::new(path).is_file() {
        return read_text(path);
    }
    let names = files_below(path)?.into_iter().filter(|name| name.ends_with(".js"));
    names.map(|name| read_text(Path::new(path).join(name))).collect()
}

//! Compiles the page, the worker and the Java compiler to WebAssembly, each with the JavaScript that
//! binds it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde_json::json;
use walrus::{ModuleConfig, RawCustomSection};
use wasm_bindgen_cli_support::Bindgen;

use crate::cache::Cache;
use crate::layout::{
    COMPILER_MODULE, Finish, PAGE_MODULE, PAGE_SCRIPT, WORKER_MODULE, WORKER_SCRIPT,
};
use crate::setup::WASM_TARGET;
use crate::shell::{Run, cargo, files_below, npm_tool, read, read_text, write};

struct Module {
    package: &'static str,
    /// The names in the site of the module and of its script.
    name: &'static str,
    script: &'static str,
    /// The variable that the bindings define.
    global: &'static str,
    /// The file or folder whose JavaScript follows the generated bindings in that script.
    own_scripts: Option<&'static str>,
}

const MODULES: [Module; 3] = [
    Module {
        package: "halfwheel-page",
        name: PAGE_MODULE,
        script: PAGE_SCRIPT,
        global: "wasm_bindgen",
        own_scripts: Some("src"),
    },
    Module {
        package: "halfwheel-compiler",
        name: COMPILER_MODULE,
        script: WORKER_SCRIPT,
        global: "halfwheel_compiler",
        own_scripts: None,
    },
    Module {
        package: "halfwheel-worker",
        name: WORKER_MODULE,
        script: WORKER_SCRIPT,
        global: "wasm_bindgen",
        own_scripts: Some("public/worker.js"),
    },
];

/// The features that a shipped module may use. `wasm-opt` refuses any other, and `floor.js` tests
/// for these. Reference types are left out: with them wasm-bindgen keeps JavaScript's objects in a
/// table, which is reported to fail in Safari 16.0 to 16.3.
const FEATURES: [&str; 4] =
    ["bulk-memory", "mutable-globals", "nontrapping-float-to-int", "sign-ext"];
/// What counts is the size after gzip, which finds repeats only within 32 KB.
const SHRINKING: [&str; 6] = [
    // The low addresses are the far end of Rust's stack.
    "--low-memory-unused",
    "--zero-filled-memory",
    // The copies of a generic function are nearly alike until each is inlined into its caller.
    "--one-caller-inline-max-function-size=20",
    "-Oz",
    // Those copies have one name, so this puts them side by side.
    "--reorder-functions-by-name",
    "--strip-debug",
];
/// The section in which the linker lists the features that a module may use.
const FEATURES_SECTION: &str = "target_features";

pub fn build(site: &Path, finish: Finish, cache: &Cache) -> Result<()> {
    let mut scripts = BTreeMap::<_, String>::new();
    for module in MODULES {
        compile(module.package, finish)?;
        let compiled = cache
            .target()
            .join(WASM_TARGET)
            .join(profile(finish))
            .join(module.package.replace('-', "_") + ".wasm");
        // This program's own file cannot be an input, since the native tests replace it as it runs.
        let inputs = [
            &compiled,
            Path::new(file!()),
            Path::new("Cargo.lock"),
            Path::new("package-lock.json"),
        ];
        let bound = cache
            .folder(module.package, &inputs, |folder| bind(&module, &compiled, folder, finish))?;
        write(site.join(module.name), read(bound.join(module.name))?)?;
        let script = scripts.entry(module.script).or_default();
        *script += &read_text(bound.join(module.script))?;
        script.extend(module.own_scripts.map(own_scripts).transpose()?);
    }
    scripts.into_iter().try_for_each(|(name, script)| write(site.join(name), script))
}

fn profile(finish: Finish) -> &'static str {
    if finish.is_optimised() { "site" } else { "quick" }
}

/// Each package is built alone, so that none gets features that only another asks for. The
/// worker's manifest cannot name both `cdylib` and `rlib`, since Cargo then skips LTO.
fn compile(package: &str, finish: Finish) -> Result<()> {
    let mut build = cargo(&format!(
        "rustc --package {package} --crate-type cdylib --target {WASM_TARGET} --profile {}",
        profile(finish)
    ));
    if finish.is_optimised() {
        let mut flags = vec!["-Ctarget-feature=-reference-types".to_owned()];
        // Panic messages name their source files, and a site should not publish its builder's home
        // folder.
        flags
            .extend(std::env::var("CARGO_HOME").map(|home| format!("--remap-path-prefix={home}=")));
        build.arg("--config").arg(format!("target.{WASM_TARGET}.rustflags={}", json!(flags)));
    }
    build.run()
}

fn bind(module: &Module, compiled: &Path, folder: &Path, finish: Finish) -> Result<()> {
    let shipped = finish.is_optimised();
    let mut bindgen = Bindgen::new();
    if shipped {
        bindgen.input_module(module.package, without_features(compiled)?);
    } else {
        bindgen.input_path(compiled);
    }
    // A classic script, since modules load neither from a file nor in a sandbox.
    let mut output = bindgen
        .no_modules(true)?
        .no_modules_global(module.global)?
        .typescript(false)
        .omit_default_module_path(true)
        .generate_output()?;
    write(folder.join(module.script), output.js())?;
    output.wasm_mut().customs.remove_raw(FEATURES_SECTION);
    let path = folder.join(module.name);
    write(&path, output.wasm_mut().emit_wasm())?;
    if shipped { shrink(&path) } else { Ok(()) }
}

/// Reads a module with an empty list of features. The precompiled standard library puts reference
/// types on that list, and wasm-bindgen would use them.
fn without_features(compiled: &Path) -> Result<walrus::Module> {
    let mut config = ModuleConfig::new();
    config.generate_producers_section(false);
    let mut module = config.parse_file(compiled)?;
    module.customs.remove_raw(FEATURES_SECTION);
    module.customs.add(RawCustomSection { name: FEATURES_SECTION.into(), data: vec![0] });
    Ok(module)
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

//! Finds out which functions the opening story needs, by playing it with a probe in each.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use walrus::ir::Value;
use walrus::{ConstExpr, Module, ValType};

use crate::shell::{Run, program, write};

const SCRIPT: &str = "xtask/src/split/rehearse.js";
const PROBE: &str = "ran ";

/// The indices of the functions that ran.
pub fn functions_used(mut module: Module, dist: &Path) -> Result<BTreeSet<usize>> {
    for (function, body) in module.funcs.iter_local_mut() {
        let probe =
            module.globals.add_local(ValType::I32, true, false, ConstExpr::Value(Value::I32(0)));
        module.exports.add(&format!("{PROBE}{}", function.index()), probe);
        body.builder_mut().func_body().const_at(0, Value::I32(1)).global_set_at(1, probe);
    }
    let probed = dist.join("probed.wasm");
    write(&probed, module.emit_wasm())?;
    let said = program("node")?.arg(SCRIPT).arg(dist).arg(&probed).text()?;
    std::fs::remove_file(probed)?;
    Ok(said.lines().filter_map(|line| line.strip_prefix(PROBE)?.parse().ok()).collect())
}

//! Splits the page's WebAssembly in two, so that the opening story plays while the rest is still on
//! its way.
//!
//! The first module keeps the memory, the data and the function table. Where it refers to a
//! function that has moved, it has a stub, which has `boot.js` link the later module and then calls
//! through the table. So any split is correct, and a poor one only makes the reader wait.

mod choose;
mod rehearse;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use choose::Choice;
use walrus::ir::Value;
use walrus::{
    ConstExpr, ElementItems, ElementKind, FunctionBuilder, FunctionId, FunctionKind, GlobalKind,
    ImportedFunction, Module, ModuleConfig, TableId,
};

/// What the later module imports from, as `boot.js` has it.
const FIRST: &str = "first";
/// The name of the function that `src/browser/boot.rs` exports to link the later module.
const LINK: &str = "link_later_code";

/// The first module and the later one. `dist` must hold the rest of the site.
pub fn split(whole: &[u8], dist: &Path) -> Result<[Vec<u8>; 2]> {
    // Reading the same bytes again gives everything the same index.
    let read = || ModuleConfig::new().generate_producers_section(false).parse(whole);
    let used = rehearse::functions_used(read()?, dist)?;
    let mut first = read()?;
    let mut later = read()?;
    make_first(&mut first, &used)?;
    make_later(&mut later, &used)?;
    Ok([first, later].map(|mut module| {
        walrus::passes::gc::run(&mut module);
        module.emit_wasm()
    }))
}

struct SplitPlan {
    choice: Choice,
    table: TableId,
    /// The table from its slot 1: what it held, and then the moved functions that were only called
    /// by name.
    slots: Vec<FunctionId>,
}

impl SplitPlan {
    /// Takes the table's contents out of the module.
    fn take(module: &mut Module, used: &BTreeSet<usize>) -> Result<Self> {
        let table =
            module.tables.main_function_table()?.context("the module has no function table")?;
        let segments: Vec<_> = module.tables.get_mut(table).elem_segments.drain().collect();
        let [segment] = segments[..] else { bail!("the table should be filled by one segment") };
        let mut slots =
            match (&module.elements.get(segment).kind, &module.elements.get(segment).items) {
                (
                    ElementKind::Active { offset: ConstExpr::Value(Value::I32(1)), .. },
                    ElementItems::Functions(all),
                ) => all.clone(),
                _ => bail!("the table should be filled from slot 1"),
            };
        module.elements.delete(segment);
        let choice = Choice::of(module, &slots, used);
        let in_table: BTreeSet<_> = slots.iter().copied().collect();
        slots.extend(choice.entrances.difference(&in_table));
        let size = slots.len() as u64 + 1;
        let limits = module.tables.get_mut(table);
        limits.initial = size;
        limits.maximum = Some(size);
        Ok(Self { choice, table, slots })
    }

    fn entrances(&self) -> impl Iterator<Item = (FunctionId, i32)> {
        self.slots
            .iter()
            .copied()
            .zip(1..)
            .filter(|(function, _)| self.choice.entrances.contains(function))
    }

    fn fill(&self, module: &mut Module, from: i32, functions: Vec<FunctionId>) {
        let place =
            ElementKind::Active { table: self.table, offset: ConstExpr::Value(Value::I32(from)) };
        let segment = module.elements.add(place, ElementItems::Functions(functions));
        module.tables.get_mut(self.table).elem_segments.insert(segment);
    }
}

fn make_first(module: &mut Module, used: &BTreeSet<usize>) -> Result<()> {
    let plan = SplitPlan::take(module, used)?;
    let link = module.exports.get_func(LINK)?;
    plan.fill(module, 1, plan.slots.clone());
    for (function, slot) in plan.entrances() {
        let signature = module.funcs.get(function).ty();
        let takes = module.types.params(signature).to_vec();
        let gives = module.types.results(signature).to_vec();
        let arguments: Vec<_> = takes.iter().map(|kind| module.locals.add(*kind)).collect();
        let mut stub = FunctionBuilder::new(&mut module.types, &takes, &gives);
        let mut body = stub.func_body();
        body.call(link);
        for argument in &arguments {
            body.local_get(*argument);
        }
        body.i32_const(slot).call_indirect(signature, plan.table);
        module.funcs.get_mut(function).kind = FunctionKind::Local(stub.local_func(arguments));
    }
    let exports = &mut module.exports;
    for function in &plan.choice.lent {
        exports.add(&function.index().to_string(), *function);
    }
    for table in module.tables.iter() {
        exports.add(&format!("t{}", table.id().index()), table.id());
    }
    for global in module.globals.iter() {
        exports.add(&format!("g{}", global.id().index()), global.id());
    }
    Ok(())
}

fn make_later(module: &mut Module, used: &BTreeSet<usize>) -> Result<()> {
    let plan = SplitPlan::take(module, used)?;
    for (function, slot) in plan.entrances() {
        plan.fill(module, slot, vec![function]);
    }
    module.start = None;
    for id in module.exports.iter().map(|export| export.id()).collect::<Vec<_>>() {
        module.exports.delete(id);
    }
    for id in module.imports.iter().map(|import| import.id()).collect::<Vec<_>>() {
        module.imports.delete(id);
    }
    for id in module.data.iter().map(|data| data.id()).collect::<Vec<_>>() {
        module.data.delete(id);
    }

    let imports = &mut module.imports;
    for function in
        module.funcs.iter_mut().filter(|function| plan.choice.lent.contains(&function.id()))
    {
        let import = imports.add(FIRST, &function.id().index().to_string(), function.id());
        function.kind = FunctionKind::Import(ImportedFunction { import, ty: function.ty() });
    }
    for memory in module.memories.iter_mut() {
        memory.import = Some(imports.add(FIRST, "memory", memory.id()));
        memory.data_segments.clear();
    }
    for table in module.tables.iter_mut() {
        table.import = Some(imports.add(FIRST, &format!("t{}", table.id().index()), table.id()));
    }
    for global in module.globals.iter().map(|global| global.id()).collect::<Vec<_>>() {
        module.globals.get_mut(global).kind =
            GlobalKind::Import(imports.add(FIRST, &format!("g{}", global.index()), global));
    }
    Ok(())
}

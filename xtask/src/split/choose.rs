//! Which functions can come later, and where the two modules call each other.

use std::collections::BTreeSet;

use walrus::ir::{Visitor, dfs_in_order};
use walrus::{ExportItem, FunctionId, FunctionKind, Module};

/// A function of fewer instructions saves less by moving than its stub costs.
const MIN_MOVED_SIZE: u64 = 30;

pub struct Choice {
    /// Moved functions that the first module calls, exports or has in its table.
    pub entrances: BTreeSet<FunctionId>,
    /// Functions of the first module, and imports, that the later one calls.
    pub lent: BTreeSet<FunctionId>,
}

impl Choice {
    pub fn of(module: &Module, in_table: &[FunctionId], used: &BTreeSet<usize>) -> Self {
        let exported = module.exports.iter().filter_map(|export| match export.item {
            ExportItem::Function(function) => Some(function),
            _ => None,
        });
        let roots = exported.chain(module.start).chain(in_table.iter().copied());
        let can_wait = |function: FunctionId| match &module.funcs.get(function).kind {
            FunctionKind::Local(body) => {
                body.size() >= MIN_MOVED_SIZE && !used.contains(&function.index())
            }
            _ => false,
        };
        let (staying, entrances) = reach(module, roots, &can_wait);
        let is_lent = |function| {
            staying.contains(&function)
                || matches!(module.funcs.get(function).kind, FunctionKind::Import(_))
        };
        Self { lent: reach(module, entrances.iter().copied(), &is_lent).1, entrances }
    }
}

/// The functions that calls lead to from `roots` without passing the border, and those on the
/// border.
fn reach(
    module: &Module,
    roots: impl Iterator<Item = FunctionId>,
    is_border: &dyn Fn(FunctionId) -> bool,
) -> (BTreeSet<FunctionId>, BTreeSet<FunctionId>) {
    let mut inside = BTreeSet::new();
    let mut border = BTreeSet::new();
    let mut waiting = Callees(roots.collect());
    while let Some(function) = waiting.0.pop() {
        if inside.contains(&function) || border.contains(&function) {
            continue;
        }
        if is_border(function) {
            border.insert(function);
        } else {
            inside.insert(function);
            if let FunctionKind::Local(body) = &module.funcs.get(function).kind {
                dfs_in_order(&mut waiting, body, body.entry_block());
            }
        }
    }
    (inside, border)
}

struct Callees(Vec<FunctionId>);

impl Visitor<'_> for Callees {
    fn visit_function_id(&mut self, function: &FunctionId) {
        self.0.push(*function);
    }
}

//! Compiled Java: the built-in code, and a reader's own, which is kept for the next run.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use halfwheel_spring::Compilation;

/// A call of pasted code, and what `[calls]` says that it does.
pub type Reading = (String, String);
/// Returns `None` if it has yet to be loaded.
pub type Compiler = fn(&str, &[Reading]) -> Option<Compilation>;

/// A document and each of its variants may have code of its own.
const MAX_KEPT: usize = 20;

struct Kept {
    source: String,
    calls: Vec<Reading>,
    compilation: Arc<Compilation>,
}

static KEPT: Mutex<VecDeque<Kept>> = Mutex::new(VecDeque::new());
static COMPILER: OnceLock<Compiler> = OnceLock::new();

pub(crate) static BUILT_IN: LazyLock<Arc<Compilation>> = LazyLock::new(|| {
    let bytes = include_bytes!(concat!(env!("OUT_DIR"), "/built-in.bin"));
    Arc::new(postcard::from_bytes(bytes).expect("the build wrote it"))
});

/// In WebAssembly the compiler is a module of its own, which only a reader's code needs.
pub fn set_compiler(compiler: Compiler) {
    COMPILER.get_or_init(|| compiler);
}

fn compile(source: &str, calls: &[Reading]) -> Option<Compilation> {
    match COMPILER.get() {
        Some(compiler) => compiler(source, calls),
        None if cfg!(target_family = "wasm") => None,
        None => Some(halfwheel_spring::compile(source, calls)),
    }
}

/// `None` if there is no compiler yet.
pub fn get(source: &str, calls: &[Reading]) -> Option<Arc<Compilation>> {
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = kept().iter().find(|known| known.source == source && known.calls == calls)
    {
        return Some(known.compilation.clone());
    }
    let compilation = Arc::new(compile(source, calls)?);
    let mut kept = kept();
    kept.truncate(MAX_KEPT - 1);
    kept.push_front(Kept {
        source: source.into(),
        calls: calls.into(),
        compilation: compilation.clone(),
    });
    Some(compilation)
}

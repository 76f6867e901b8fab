//! Names that come from a scenario, for the systems, which take theirs as `&'static str`.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// Each distinct name is kept for good. Names are short, and a person types them.
static KEPT: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());

pub(crate) fn intern(name: &str) -> &'static str {
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    kept.get(name).copied().unwrap_or_else(|| {
        let name = &*name.to_owned().leak();
        kept.insert(name);
        name
    })
}

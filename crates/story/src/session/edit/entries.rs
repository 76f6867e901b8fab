//! Adding an entry under a name that is still free.

use halfwheel_shop::settings::consumer::{self, CONSUMERS};
use halfwheel_sim::scenario::{Entry, List, Spec, Value};

use super::{Edited, SeekTarget};
use crate::session::Session;

impl Session {
    pub fn add_consumer(&self) -> Edited {
        let name = |count: usize| match count {
            0 => "points".into(),
            1 => "notification".into(),
            _ => format!("service{}", count + 1),
        };
        let id = self.unused(&CONSUMERS, &consumer::ID.spec, &name);
        self.add(&CONSUMERS, Entry::default().with(&consumer::ID, id), SeekTarget::Start)
    }

    /// The first of a series of names that no entry has for a key.
    pub(in crate::session) fn unused(
        &self,
        list: &List,
        key: &Spec,
        series: &dyn Fn(usize) -> String,
    ) -> Value {
        let is_free = |name: &Value| {
            self.written.entries(list).iter().all(|entry| entry.given(key) != Some(name))
        };
        (0..).map(|count| Value::Text(series(count))).find(is_free).expect("a list is finite")
    }
}

//! The data set, as a learner sees it.

use halfwheel_sim::kernel::Peek;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, MAX_SHOWN, NodeView, Panel, TableRow, Tone};

use super::{Key, Redis, Set};

impl Redis {
    pub(super) fn add_panels(&self, view: &mut NodeView, peek: &Peek) {
        if let Some(name) = self.config.sorted_set {
            view.panels.push(self.set_panel(Set::Waiting, "panel.redis-waiting", name));
        } else {
            let keys =
                Body::table(&["key", "expires"], self.memory.strings.iter(), |&(key, expiry)| {
                    row(key, expiry, if expiry > peek.wall() { Tone::Solid } else { Tone::Void })
                });
            view.panels.push(self.panel("panel.redis-keys", "SET NX EX", keys));
        }
        if self.memory.set(Set::Leased).iter().len() > 0 {
            view.panels.push(self.set_panel(Set::Leased, "panel.redis-leased", "ZSET leased"));
        }
        let file = if self.config.append_only { "appendonly.aof" } else { "dump.rdb" };
        let unsaved = Body::Figures(vec![("figure.redis-unsaved", self.unsaved.len().into())]);
        view.panels.push(Panel::stored("panel.redis-disk", file, unsaved));
    }

    fn panel(&self, key: &'static str, real_name: &'static str, body: Body) -> Panel {
        Panel { key, real_name, volatile: !self.config.append_only, body }
    }

    fn set_panel(&self, set: Set, key: &'static str, real_name: &'static str) -> Panel {
        let members = self.memory.set(set).iter();
        let total = members.len();
        let rows = members
            .take(MAX_SHOWN)
            .map(|(score, member)| row(member, score, Tone::Solid))
            .collect();
        self.panel(key, real_name, Body::Table { columns: &["member", "score"], rows, total })
    }
}

fn row(key: Key, instant: i64, tone: Tone) -> TableRow {
    TableRow {
        entity: Some(key.entity),
        values: vec![key.entity.into(), Arg::Instant(instant)],
        tone,
        action: None,
    }
}

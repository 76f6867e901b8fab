//! The data set, as a learner sees it.

use halfwheel_sim::kernel::Peek;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, MAX_SHOWN, NodeView, Panel, TableRow, Tone};

use super::{Key, Redis, Set, StringValue};

impl Redis {
    pub(super) fn add_panels(&self, view: &mut NodeView, peek: &Peek) {
        if let Some(name) = self.config.sorted_set {
            view.panels.push(self.set_panel(Set::Waiting, "panel.redis-waiting", name));
        } else {
            view.panels.push(self.strings_panel(peek.wall()));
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

    /// A key that only marks something as done has a value that says nothing, so that is left out.
    fn strings_panel(&self, wall: i64) -> Panel {
        let strings = &self.memory.strings;
        let is_mark =
            |value: &StringValue| matches!(value, StringValue::Text(text) if &**text == "1");
        let has_values = !strings.iter().all(|(_, entry)| is_mark(&entry.value));
        let columns: &[&str] =
            if has_values { &["key", "value", "expires"] } else { &["key", "expires"] };
        let body = Body::table(columns, strings.iter(), |(key, entry)| {
            let value = has_values.then(|| match &entry.value {
                StringValue::Text(text) => Arg::excerpt(text),
                StringValue::Integer(number) => Arg::Number(*number),
                StringValue::Flag(flag) => Arg::Text(flag.to_string()),
            });
            let expires = entry.expires_at.map_or(Arg::Name(""), Arg::Instant);
            let values = [Arg::excerpt(key)].into_iter().chain(value).chain([expires]).collect();
            let tone = if entry.is_live(wall) { Tone::Solid } else { Tone::Void };
            TableRow { entity: entry.entity, values, tone, action: None }
        });
        self.panel("panel.redis-keys", if has_values { "SET" } else { "SET NX EX" }, body)
    }

    fn set_panel(&self, set: Set, key: &'static str, real_name: &'static str) -> Panel {
        let members = self.memory.set(set).iter();
        let total = members.len();
        let rows = members.take(MAX_SHOWN).map(|(score, member)| row(member, score)).collect();
        self.panel(key, real_name, Body::Table { columns: &["member", "score"], rows, total })
    }
}

fn row(key: Key, instant: i64) -> TableRow {
    TableRow {
        entity: Some(key.entity),
        values: vec![key.entity.into(), Arg::Instant(instant)],
        tone: Tone::Solid,
        action: None,
    }
}

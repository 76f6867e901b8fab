//! The commit log: how much of it is on disk, and how much on the slave.

use super::Broker;
use super::broker::Post;
use super::route::{FAIL_OVER, SLAVE, has_slave};
use super::settings::{FLUSH, Flush};
use super::store::Queue;
use crate::Scenario;
use crate::kernel::Peek;
use crate::scenario::fault::{FAULTS, NODE};
use crate::scenario::{Entry, Value, action};
use crate::trace::{Arg, Status};
use crate::view::{Body, Cell, Gauge, Lane, NodeView, Panel, Tone};

impl Broker {
    /// Elsewhere the log would only repeat what the topics show.
    fn durability_matters(&self, scenario: &Scenario) -> bool {
        let stops_it = |fault| scenario.get_in(fault, &NODE).is_some_and(|node| node == self.group.broker.name());
        has_slave(self.group.broker, scenario)
            || scenario.get(&FLUSH) == Flush::Sync
            || scenario.entries(&FAULTS).iter().any(stops_it)
    }

    pub(super) fn add_log_panel(&self, view: &mut NodeView, peek: &Peek) {
        if !self.durability_matters(peek.scenario()) {
            return;
        }
        let store = &self.disk.store;
        let flushed = store.log_end() - store.unflushed();
        let cell = |offset: usize| {
            let record = store.log_from(offset as u32).next().expect("the offset is inside the log");
            let tone = if (offset as u32) < flushed { Tone::Solid } else { Tone::Tentative };
            let (text, badge) = match record.queue {
                Queue::Op => (Some(Arg::Name("op")), None),
                Queue::Half => (None, Some(Arg::Name("½"))),
                _ => (None, None),
            };
            Cell { order: record.order(), text, badge, tone, action: None }
        };
        let mut lane = Lane::tail(store.log_end() as usize, cell).cursor("cursor.flushed", flushed.into());
        if peek.me != SLAVE && has_slave(self.group.broker, peek.scenario()) {
            lane = lane.cursor("cursor.replicated", self.copied.into());
        }
        view.panels.push(Panel::stored("panel.commit-log", "CommitLog", Body::Lanes(vec![lane])));
        if self.post == Post::Slave {
            self.add_slave_gauges(view, peek);
        }
    }

    fn add_slave_gauges(&self, view: &mut NodeView, peek: &Peek) {
        let master = self.group.broker.first();
        let written = peek.node::<Self>(master).map_or(0, |master| master.disk.store.log_end());
        if peek.status(master) == Status::Down {
            view.gauges.push(Gauge::Alert { key: "alert.master-down", count: 1 });
        } else if let count @ 1.. = written.saturating_sub(self.disk.store.log_end()) {
            view.gauges.push(Gauge::Alert { key: "alert.slave-behind", count: count.into() });
        }
        let action = Entry::default().with(&action::DO, Value::Text(FAIL_OVER.into()));
        view.gauges.push(Gauge::Offer { key: "action.fail-over", action });
    }
}

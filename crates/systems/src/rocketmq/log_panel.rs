//! The commit log: how much of it is on disk, and how much on the slave.

use halfwheel_sim::action::Action;
use halfwheel_sim::kernel::Peek;
use halfwheel_sim::trace::{Arg, NodeStatus};
use halfwheel_sim::view::{Body, Cell, Gauge, Lane, NodeView, Panel, Tone};

use super::Broker;
use super::broker::BrokerRole;
use super::store::Queue;
use crate::FAIL_OVER;

impl Broker {
    pub(super) fn add_log_panel(&self, view: &mut NodeView, peek: &Peek) {
        if !self.config.shows_commit_log {
            return;
        }
        let store = &self.disk.store;
        let flushed = store.log_end() - store.unflushed();
        let cell = |offset: usize| {
            let record =
                store.log_from(offset as u32).next().expect("the offset is inside the log");
            let tone = if (offset as u32) < flushed { Tone::Solid } else { Tone::Tentative };
            let (text, badge) = match record.queue {
                Queue::Op => (Some(Arg::Name("op")), None),
                Queue::Half => (None, Some(Arg::Name("½"))),
                _ => (None, None),
            };
            Cell { entity: record.key(), text, badge, tone, action: None }
        };
        let mut lane =
            Lane::tail(store.log_end() as usize, cell).cursor("cursor.flushed", flushed.into());
        if self.config.cluster.slave_of(peek.me).is_some() {
            lane = lane.cursor("cursor.replicated", self.slave_offset.into());
        }
        view.panels.push(Panel::stored("panel.commit-log", "CommitLog", Body::Lanes(vec![lane])));
        if self.role == BrokerRole::Slave {
            self.add_slave_gauges(view, peek);
        }
    }

    fn add_slave_gauges(&self, view: &mut NodeView, peek: &Peek) {
        let master = self.config.cluster.master;
        let written = peek.node::<Self>(master).map_or(0, |master| master.disk.store.log_end());
        if peek.status(master) == NodeStatus::Down {
            view.gauges.push(Gauge::Alert { key: "alert.master-down", count: 1 });
        } else if let count @ 1.. = written.saturating_sub(self.disk.store.log_end()) {
            view.gauges.push(Gauge::Alert { key: "alert.slave-behind", count: count.into() });
        }
        let action = Action::new(FAIL_OVER);
        view.gauges.push(Gauge::Offer { key: "action.fail-over", action });
    }
}

//! The queue, as a learner and an operator see it.

use super::Broker;
use super::broker::Queued;
use crate::cast::Role;
use crate::kernel::Peek;
use crate::scenario::action::Action;
use crate::trace::Arg;
use crate::view::{Body, Cell, Gauge, Lane, MOST_SHOWN, NodeView, Panel, Tone};

impl Broker {
    pub(super) fn add_panels(&self, view: &mut NodeView, peek: &Peek) {
        let consumers = self.rules.group.consumers;
        let (queue, dead_queue) = self.rules.words.queues[usize::from(consumers != Role::Stock)];
        let cell = |queued: &Queued, tone| Cell {
            badge: (queued.failures > 0).then(|| queued.failures.into()),
            ..Cell::of(queued.letter.order, tone)
        };
        // The head is what moves next, so that is the end shown.
        let lane = |name, tone, is_in_it: &dyn Fn(u32) -> bool| {
            let members = self.messages.iter().filter(|(id, _)| is_in_it(*id));
            let cells = members.take(MOST_SHOWN).map(|(_, queued)| cell(queued, tone)).collect();
            Lane { name: Some(Arg::Word(name)), first: 0, cells, cursors: Vec::new() }
        };
        let lanes = vec![
            lane("lane.ready", Tone::Solid, &|id| self.memory.is_ready(id)),
            lane("lane.unacked", Tone::Tentative, &|id| self.memory.unacked.contains(&id)),
        ];
        let volatile = !self.rules.is_persistent;
        view.panels.push(Panel { volatile, ..Panel::stored("panel.queue", queue, Body::Lanes(lanes)) });
        let end = u64::from(self.next_id);
        let committed = end - self.memory.backlog() as u64;
        view.gauges.push(Gauge::Queue { topic: queue, group: consumers.name(), queue: 0, end, committed, owner: None });

        if !self.dead_letters.is_empty() {
            let lane = Lane::tail(self.dead_letters.len(), |index| {
                let queued = &self.dead_letters[index];
                Cell {
                    action: Some(Action::offer("replay", queued.letter.order, peek.cast())),
                    ..cell(queued, Tone::Alert)
                }
            });
            view.panels
                .push(Panel { volatile, ..Panel::stored("panel.dead-letters", dead_queue, Body::Lanes(vec![lane])) });
            view.alert_parked("alert.dead-letters", self.dead_letters.len() as u64);
        }
    }
}

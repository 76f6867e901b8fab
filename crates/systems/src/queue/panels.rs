//! The queue, as a learner and an operator see it.

use halfwheel_sim::action::Action;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, Cell, Gauge, Lane, MAX_SHOWN, NodeView, Panel, Tone};

use super::Binding;
use super::dispatch::{Queue, Queued};
use crate::{REPLAY, alert_parked};

impl Queue {
    pub(super) fn add_panels(&self, view: &mut NodeView) {
        let Binding { queue, dead_letter_queue, group, .. } = self.config.binding;
        let cell = |queued: &Queued, tone| Cell {
            badge: (queued.failures > 0).then(|| queued.failures.into()),
            ..Cell::of(queued.message.key, tone)
        };
        // The head is what moves next, so that is the end shown.
        let lane = |name, tone, includes: &dyn Fn(u32) -> bool| {
            let members = self.messages.iter().filter(|(id, _)| includes(*id));
            let cells = members.take(MAX_SHOWN).map(|(_, queued)| cell(queued, tone)).collect();
            Lane { name: Some(Arg::Word(name)), first: 0, cells, cursors: Vec::new() }
        };
        let lanes = vec![
            lane("lane.ready", Tone::Solid, &|id| self.memory.is_ready(id)),
            lane("lane.unacked", Tone::Tentative, &|id| self.memory.unacked.contains(&id)),
        ];
        let volatile = !self.config.is_persistent;
        view.panels
            .push(Panel { volatile, ..Panel::stored("panel.queue", queue, Body::Lanes(lanes)) });
        let end = u64::from(self.next_id);
        let committed = end - self.memory.backlog() as u64;
        view.gauges.push(Gauge::Queue {
            topic: queue,
            group,
            queue: 0,
            end,
            committed,
            consumers: self.memory.consumers.iter().collect(),
        });

        if !self.dead_letters.is_empty() {
            let lane = Lane::tail(self.dead_letters.len(), |index| {
                let queued = &self.dead_letters[index];
                Cell {
                    action: Some(Action::on(REPLAY, queued.message.key)),
                    ..cell(queued, Tone::Alert)
                }
            });
            view.panels.push(Panel {
                volatile,
                ..Panel::stored("panel.dead-letters", dead_letter_queue, Body::Lanes(vec![lane]))
            });
            alert_parked(view, "alert.dead-letters", self.dead_letters.len() as u64);
        }
    }
}

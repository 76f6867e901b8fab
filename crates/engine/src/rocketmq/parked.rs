//! Dead letters and discarded halves: what the broker has given up, and only an operator can send on.

use super::Broker;
use super::store::{Queue, Stored};
use crate::collections::Map;
use crate::kernel::{Ctx, Peek};
use crate::scenario::action::Action;
use crate::view::{Body, Cell, Lane, NodeView, Panel, Tone};

impl Broker {
    fn still_parked(&self, queue: Queue) -> impl Iterator<Item = (u32, Stored)> {
        let records = self.disk.store.read(queue, 0).map(|(offset, record)| (offset, record.message()));
        records.filter(move |(offset, _)| !self.disk.replayed.contains(&(queue, *offset)))
    }

    /// A dead letter goes to the retry topic and a discarded half to the half topic, once for each order.
    pub(super) fn replay(&mut self, action: &Action, ctx: &mut Ctx) {
        for (from, to, key) in [
            (Queue::DeadLetters, Queue::Retry, "rocketmq.replayed"),
            (Queue::Discarded, Queue::Half, "rocketmq.resumed"),
        ] {
            let mut chosen = Map::default();
            for (offset, message) in self.still_parked(from).collect::<Vec<_>>() {
                if action.covers(message.letter.order) {
                    self.disk.replayed.insert((from, offset), ());
                    chosen.insert(message.letter.order, message);
                }
            }
            for &(order, message) in chosen.iter() {
                ctx.about(order).tell(key);
                if from == Queue::DeadLetters {
                    self.group.unpark(order, ctx);
                }
                self.put(to, Stored { checks: 0, retries: 0, first_half: None, ..message }, ctx);
            }
        }
    }

    /// `names` are the panel's title, the topic and the alert.
    pub(super) fn add_parked(
        &self,
        queue: Queue,
        names: (&'static str, &'static str, &'static str),
        view: &mut NodeView,
        peek: &Peek,
    ) {
        let ((title, topic, alert), store) = (names, &self.disk.store);
        let lane = Lane::tail(store.end(queue) as usize, |offset| {
            let order = store.get(queue, offset as u32).expect("the offset is inside the queue").message().letter.order;
            if self.disk.replayed.contains(&(queue, offset as u32)) {
                return Cell::of(order, Tone::Spent);
            }
            Cell { action: Some(Action::offer("replay", order, peek.cast())), ..Cell::of(order, Tone::Alert) }
        });
        if !lane.cells.is_empty() {
            view.panels.push(Panel::stored(title, topic, Body::Lanes(vec![lane])));
        }
        view.alert_parked(alert, self.still_parked(queue).count() as u64);
    }
}

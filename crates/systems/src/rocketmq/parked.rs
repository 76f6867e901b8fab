//! Dead letters and discarded half messages: what the broker has given up, and only an operator can
//! replay.

use halfwheel_sim::action::Action;
use halfwheel_sim::kernel::Ctx;

use super::store::{Queue, StoredMessage};
use super::{Broker, Event};
use crate::operator::without_repeats;

impl Broker {
    pub(super) fn still_parked(&self, queue: Queue) -> impl Iterator<Item = (u32, &StoredMessage)> {
        let records =
            self.disk.store.read(queue, 0).map(|(offset, record)| (offset, record.stored()));
        records.filter(move |(offset, _)| !self.disk.replayed.contains(&(queue, *offset)))
    }

    /// A dead letter goes to its group's retry topic, and a discarded half message to the half
    /// topic.
    pub(super) fn replay(&mut self, action: &Action, ctx: &mut Ctx) {
        for group in self.config.group_ids() {
            let event = Event::DeadLetterReplayed { group: self.config.group(group).name };
            self.move_parked(Queue::DeadLetters(group), Queue::Retry(group), action, event, ctx);
        }
        self.move_parked(Queue::Discarded, Queue::Half, action, Event::DiscardedHalfReplayed, ctx);
    }

    /// Sends each parked message on once, and marks its repeats as replayed too.
    fn move_parked(
        &mut self,
        from: Queue,
        to: Queue,
        action: &Action,
        event: Event,
        ctx: &mut Ctx,
    ) {
        let covered =
            self.still_parked(from).filter(|(_, stored)| action.covers(stored.message.key));
        let covered: Vec<_> = covered.map(|(offset, stored)| (offset, stored.clone())).collect();
        for (offset, _) in &covered {
            self.disk.replayed.insert((from, *offset), ());
        }
        for (_, stored) in without_repeats(covered, |(_, stored)| &stored.message) {
            ctx.about(stored.message.key).emit(&event);
            self.put(to, StoredMessage { checks: 0, retries: 0, first_half: None, ..stored }, ctx);
        }
    }
}

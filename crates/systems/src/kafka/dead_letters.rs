//! Dead-letter topics: a consumer publishes a record that it has given up, and an operator sends it
//! back.

use halfwheel_sim::action::Action;
use halfwheel_sim::kernel::Ctx;

use super::{Batch, Event, Isolation, Leader, Payload, Subscription};
use crate::operator::without_repeats;

/// The name and the label of the send to a dead-letter topic.
pub const DEAD_LETTER: &str = "dead-letter";

impl Leader {
    /// An operator copies each group's dead letters back to its topic, each once. Every
    /// group that reads the topic then gets them again.
    pub(super) fn replay(&mut self, action: &Action, ctx: &mut Ctx) {
        let subscriptions: Vec<_> = self.groups.iter().map(|group| group.subscription).collect();
        for subscription in subscriptions.iter().filter(|subscription| subscription.is_replayable) {
            self.replay_group(subscription, action, ctx);
        }
    }

    fn replay_group(&mut self, subscription: &Subscription, action: &Action, ctx: &mut Ctx) {
        let mut parked = Vec::new();
        for (offset, record) in self.log(subscription.dead_letters).read(Isolation::ReadUncommitted)
        {
            let dead_letter = (subscription.dead_letters, offset);
            if let Payload::Message(message) = record.payload
                && action.covers(message.key)
                && !self.replayed.contains(&dead_letter)
            {
                self.replayed.push(dead_letter);
                self.note_change();
                parked.push(message);
            }
        }
        for message in without_repeats(parked, |message| message) {
            let key = message.key;
            let batch = Batch::bare(Payload::Message(message));
            _ = self.log_mut(&subscription.partition_for(key)).append(&batch, false);
            ctx.about(key).emit(&Event::DeadLetterReplayed { group: subscription.group });
        }
    }
}

//! The broker as a node: it routes each message to the queues that are bound to its topic.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Caller, Ctx, Input, Loss, Node, Peek};
use halfwheel_sim::time::Millis;
use halfwheel_sim::view::NodeView;

use super::QueueConfig;
use super::dispatch::Queue;
use super::wire::Publish;
use crate::Message;

/// A broker with its queues. A node that delays messages, such as [`super::Delaying`], can contain
/// one and pass its inputs on.
#[derive(Clone, Hash)]
pub struct Broker {
    queues: Vec<Queue>,
}

impl Broker {
    /// Each queue needs a role of consumers that no other queue here has.
    pub fn new(queues: &[QueueConfig]) -> Self {
        let queues_of =
            |role| queues.iter().filter(|queue| queue.binding.consumers == role).count();
        let has_own_role = |queue: &QueueConfig| queues_of(queue.binding.consumers) == 1;
        assert!(queues.iter().all(has_own_role), "a role consumes from one queue at most");
        Self { queues: queues.iter().copied().map(Queue::new).collect() }
    }

    /// Stores a message and, where a consumer has room, delivers it.
    pub fn enqueue(&mut self, topic: &'static str, message: &Message, ctx: &mut Ctx) {
        for queue in self.bound_to(topic) {
            queue.enqueue(message.clone(), ctx);
        }
    }

    pub(super) fn is_alive(&self, consumer: NodeId) -> bool {
        self.queues.iter().any(|queue| queue.is_alive(consumer))
    }

    fn bound_to(&mut self, topic: &'static str) -> impl Iterator<Item = &mut Queue> {
        self.queues.iter_mut().filter(move |queue| queue.config.binding.topics.contains(&topic))
    }

    fn accept(&mut self, publish: &Publish, publisher: Caller, ctx: &mut Ctx) {
        for queue in self.bound_to(publish.topic) {
            queue.accept(publish.message.clone(), publish.is_confirmed, ctx);
        }
        if publish.is_confirmed {
            ctx.send(publisher.reply("send-ack", ()));
        }
    }
}

impl Node for Broker {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        if let Input::Message(envelope) = input
            && let Some(publish) = envelope.get::<Publish>()
        {
            self.accept(publish, envelope.caller(), ctx);
        }
        for queue in &mut self.queues {
            queue.handle(input, ctx);
        }
    }

    fn crash(&mut self, loss: Loss) {
        for queue in &mut self.queues {
            queue.crash(loss);
        }
    }

    fn next_work_at(&self, job: &'static str, _: &Peek) -> Option<Millis> {
        self.queues.iter().filter_map(|queue| queue.next_work_at(job)).min()
    }

    fn show(&self, view: &mut NodeView, _: &Peek) {
        for queue in &self.queues {
            queue.add_panels(view);
        }
    }
}

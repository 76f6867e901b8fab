//! A broker that delays messages before they reach its queues. A [`DelayStore`] keeps them
//! meanwhile.

use std::hash::Hash;

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Ctx, Envelope, Input, Loss, Node, Peek, State};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, MAX_SHOWN, NodeView, TableRow, Tone};

use super::{Broker, Destination, QueueConfig};
use crate::Message;

const WAKE: &str = "wake";
const SAVE: &str = "save";

/// Where delayed messages wait. Each product stamps a message by the wall clock, and then sleeps on
/// a monotonic timer aimed at the next stamp. So a jump of the clock changes nothing until that
/// timer goes off or is set again.
pub trait DelayStore: State + Hash + Clone {
    /// Takes a delayed message. `millis` is a delay or an instant, as the product has it.
    fn accept(
        &mut self,
        topic: &'static str,
        message: Message,
        millis: i64,
        broker: &mut Broker,
        ctx: &mut Ctx,
    );

    /// The true time at which the store's timer goes off.
    fn wake_at(&self) -> Option<Millis>;

    /// Moves the messages that are due to the broker's queues.
    fn wake(&mut self, broker: &mut Broker, ctx: &mut Ctx);

    /// Sets the timers again from the stamps on disk, since they died with the process.
    fn recover(&mut self, broker: &mut Broker, ctx: &mut Ctx);

    /// When the writes so far will be safe, if some are not.
    fn save_at(&self) -> Option<Millis> {
        None
    }

    fn save(&mut self) {}

    /// Forgets what `loss` takes.
    fn crash(&mut self, loss: Loss);

    fn show(&self, view: &mut NodeView, peek: &Peek);
}

#[derive(Clone, Hash)]
pub struct DelayedMessage {
    pub topic: &'static str,
    pub message: Message,
    /// When the message is due, by the wall clock.
    pub until: i64,
}

#[derive(Hash)]
struct PublishLater {
    topic: &'static str,
    message: Message,
    millis: i64,
}

/// A `send`, which is answered with `send-ack` once the message is stored.
pub fn publish_later(to: Destination, message: Message, millis: i64) -> Envelope {
    Envelope::new("send", to.broker, PublishLater { topic: to.topic, message, millis })
}

/// A table of the first few waiting messages, which are the next to go. Those that are overdue
/// stand out.
pub fn waiting_table<'a>(
    columns: &'static [&'static str; 2],
    waiting: impl ExactSizeIterator<Item = &'a DelayedMessage>,
    peek: &Peek,
) -> Body {
    let row = |delayed: &DelayedMessage| {
        let key = delayed.message.key;
        let until = delayed.until;
        let tone = if until < peek.wall() { Tone::Alert } else { Tone::Solid };
        TableRow {
            entity: Some(key),
            values: vec![key.into(), Arg::Instant(until)],
            tone,
            action: None,
        }
    };
    Body::Table { columns, total: waiting.len(), rows: waiting.take(MAX_SHOWN).map(row).collect() }
}

#[derive(Clone, Hash)]
pub struct Delaying<S> {
    store: S,
    broker: Broker,
}

impl<S: DelayStore> Delaying<S> {
    pub fn new(store: S, queues: &[QueueConfig]) -> Self {
        Self { store, broker: Broker::new(queues) }
    }

    /// The [`super::Finder`] for a consumer of this node's queues.
    pub fn find_broker<'a>(peek: &Peek<'a>, node: NodeId) -> Option<&'a Broker> {
        peek.reachable::<Self>(node).map(|node| &node.broker)
    }
}

impl<S: DelayStore> Node for Delaying<S> {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        self.broker.handle(input, ctx);
        match input {
            Input::Start => self.store.recover(&mut self.broker, ctx),
            Input::Job(SAVE) => return self.store.save(),
            Input::Job(WAKE) => self.store.wake(&mut self.broker, ctx),
            Input::Message(envelope) => {
                let Some(PublishLater { topic, message, millis }) = envelope.get() else { return };
                ctx.send(envelope.caller().reply("send-ack", ()));
                self.store.accept(topic, message.clone(), *millis, &mut self.broker, ctx);
            }
            _ => return,
        }
        ctx.alarm(SAVE, self.store.save_at());
        ctx.alarm(WAKE, self.store.wake_at());
        if let Some(at) = self.store.wake_at() {
            ctx.expect_attempt(WAKE, u32::from(matches!(input, Input::Job(WAKE))), at);
        }
    }

    fn crash(&mut self, loss: Loss) {
        self.broker.crash(loss);
        self.store.crash(loss);
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        self.broker.next_work_at(job, peek)
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        self.store.show(view, peek);
        self.broker.show(view, peek);
    }
}

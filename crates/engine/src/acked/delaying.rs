//! A broker that holds messages back before they reach its queue. How it holds them is a [`Hold`].

use std::hash::Hash;

use super::{Broker, Rules};
use crate::cast::NodeId;
use crate::kernel::{Ctx, Input, Loss, Message, Node, Peek, State};
use crate::shop::brokers::Letter;
use crate::time::Millis;
use crate::trace::Arg;
use crate::view::{Body, MOST_SHOWN, NodeView, Row, Tone};

const WAKE: &str = "wake";

/// Each of these products stamps a message by the wall clock, and then sleeps on a monotonic timer
/// aimed at the next stamp. So a jump of the clock changes nothing until that timer goes off or is set again.
pub trait Hold: State + Hash + Clone + Default {
    /// `millis` is the number on the message: a delay or an instant, as the product has it.
    fn accept(&mut self, letter: Letter, millis: i64, queue: &mut Broker, ctx: &mut Ctx);

    /// The true time at which its timer goes off.
    fn wake_at(&self) -> Option<Millis>;

    fn wake(&mut self, queue: &mut Broker, ctx: &mut Ctx);

    /// Timers died with the process, so it sets them again from the stamps on disk.
    fn recover(&mut self, queue: &mut Broker, ctx: &mut Ctx);

    fn show(&self, view: &mut NodeView, peek: &Peek);
}

#[derive(Clone, Copy, Hash)]
pub struct Waiting {
    pub letter: Letter,
    /// By the wall clock.
    pub until: i64,
}

#[derive(Clone, Copy, Hash)]
struct PublishLater(Letter, i64);

/// A `send`, which is answered with `send-ack` once the message is stored.
pub fn publish_later(broker: NodeId, letter: Letter, millis: i64) -> Message {
    Message::new("send", broker, PublishLater(letter, millis))
}

/// The first few, which are the next to go. Those that are overdue stand out.
pub fn waiting_table<'a>(
    columns: &'static [&'static str; 2],
    waiting: impl ExactSizeIterator<Item = &'a Waiting>,
    peek: &Peek,
) -> Body {
    let row = |&Waiting { letter: Letter { order, .. }, until }| {
        let tone = if until < peek.wall() { Tone::Alert } else { Tone::Solid };
        Row { order: Some(order), values: vec![order.into(), Arg::Instant(until)], tone, action: None }
    };
    Body::Table { columns, total: waiting.len(), rows: waiting.take(MOST_SHOWN).map(row).collect() }
}

#[derive(Clone, Hash)]
pub struct Delaying<H> {
    hold: H,
    queue: Broker,
}

impl<H: Hold> Delaying<H> {
    pub fn new(rules: Rules) -> Self {
        Self { hold: H::default(), queue: Broker::new(rules) }
    }

    /// A [`super::Finder`].
    pub fn find_queue<'a>(peek: &Peek<'a>, node: NodeId) -> Option<&'a Broker> {
        peek.reachable::<Self>(node).map(|broker| &broker.queue)
    }
}

impl<H: Hold> Node for Delaying<H> {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        self.queue.handle(input, ctx);
        match input {
            Input::Start => self.hold.recover(&mut self.queue, ctx),
            Input::Job(WAKE) => self.hold.wake(&mut self.queue, ctx),
            Input::Message(message) => {
                let Some(&PublishLater(letter, millis)) = message.get() else { return };
                ctx.send(message.caller().reply("send-ack", ()));
                self.hold.accept(letter, millis, &mut self.queue, ctx);
            }
            _ => return,
        }
        ctx.alarm(WAKE, self.hold.wake_at());
        if let Some(at) = self.hold.wake_at() {
            ctx.expect_attempt(WAKE, u32::from(matches!(input, Input::Job(WAKE))), at);
        }
    }

    fn crash(&mut self, loss: Loss) {
        self.queue.crash(loss);
        if loss == Loss::Disk {
            self.hold = H::default();
        }
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        self.hold.show(view, peek);
        self.queue.show(view, peek);
    }
}

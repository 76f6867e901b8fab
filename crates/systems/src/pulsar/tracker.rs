//! Delayed delivery, after `InMemoryDelayedDeliveryTracker`. A message is in the topic at once, and
//! the subscription skips it until an index in memory says that it is due.

use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Loss, Peek};
use halfwheel_sim::time::{Millis, next_on_grid};
use halfwheel_sim::trace::NodeStatus;
use halfwheel_sim::view::{NodeView, Panel};

use super::Event;
use crate::Message;
use crate::queue::{Broker, DelayStore, DelayedMessage, waiting_table};

#[derive(Clone, Copy, Hash)]
pub struct TrackerConfig {
    /// `delayedDeliveryTickTimeMillis`
    pub tick: Millis,
    /// `isDelayedDeliveryDeliverAtTimeStrict`
    pub is_strict: bool,
    /// An exclusive subscription ignores delays.
    pub is_exclusive: bool,
}

#[derive(Clone, Hash)]
pub struct Tracker {
    config: TrackerConfig,
    /// The delayed messages by their rounded `deliverAt`, and then by place in the topic. Reading the backlog
    /// after a restart gives the same index again.
    index: Map<(i64, u32), DelayedMessage>,
    next_entry: u32,
    /// When the timer goes off, and the rounded time that it is aimed at.
    timer: Option<(Millis, i64)>,
    /// When the broker's `HashedWheelTimer` started, which is with its first timeout. Its ticks count
    /// from there.
    wheel_started: Option<Millis>,
    /// The earliest time for the timer, which goes off at most once a tick.
    next_tick_at: Millis,
}

impl Tracker {
    pub fn new(config: TrackerConfig) -> Self {
        Self {
            config,
            index: Map::default(),
            next_entry: 0,
            timer: None,
            wheel_started: None,
            next_tick_at: 0,
        }
    }

    /// `getCutoffTime`: messages that are due by then are released now.
    fn cutoff(&self, ctx: &Ctx) -> i64 {
        ctx.wall() + if self.config.is_strict { 0 } else { self.config.tick as i64 }
    }

    /// The index keeps times to the largest power of two within a tick: 512 ms by default.
    fn precision(&self) -> i64 {
        1 << self.config.tick.ilog2()
    }

    /// `roundTimestamp`
    fn round(&self, until: i64) -> i64 {
        let until = until + if self.config.is_strict { self.precision() - 1 } else { 0 };
        until - until.rem_euclid(self.precision())
    }

    /// `getBucketCutoffTime`: the rounded times up to this are released now.
    fn rounded_cutoff(&self, ctx: &Ctx) -> i64 {
        self.cutoff(ctx) - if self.config.is_strict { 0 } else { self.precision() - 1 }
    }

    /// `updateTimer`. The wheel runs a timeout at the end of the tick that it falls in.
    fn set_timer(&mut self, ctx: &Ctx) {
        let target = self.index.first().map(|((rounded, _), _)| *rounded);
        if target == self.timer.map(|(_, aimed_at)| aimed_at) {
            return;
        }
        self.timer = target.map(|target| {
            let deadline = ctx.when_wall_reads(target).max(self.next_tick_at).max(ctx.now());
            let started = *self.wheel_started.get_or_insert(ctx.now());
            (next_on_grid(started, self.config.tick, deadline + 1), target)
        });
    }

    /// Releases the messages that are due, as the dispatcher does at each read. Messages released
    /// together come out in the order of the topic.
    fn release(&mut self, broker: &mut Broker, ctx: &mut Ctx) {
        let mut due = Map::default();
        while self
            .index
            .first()
            .is_some_and(|((rounded, _), _)| *rounded <= self.rounded_cutoff(ctx))
            && let Some(((_, entry), delayed)) = self.index.pop_first()
        {
            due.insert(entry, delayed);
        }
        for (_, delayed) in due.iter() {
            let early_by = delayed.until - ctx.wall();
            ctx.about(delayed.message.key)
                .emit(&Event::Released { early_by, tick: self.config.tick });
            broker.enqueue(delayed.topic, &delayed.message, ctx);
        }
        self.set_timer(ctx);
    }
}

impl DelayStore for Tracker {
    fn accept(
        &mut self,
        topic: &'static str,
        message: Message,
        until: i64,
        broker: &mut Broker,
        ctx: &mut Ctx,
    ) {
        if self.config.is_exclusive {
            ctx.emit(&Event::DelayIgnored);
            return broker.enqueue(topic, &message, ctx);
        }
        if until <= self.cutoff(ctx) {
            ctx.emit(&Event::Released { early_by: until - ctx.wall(), tick: self.config.tick });
            broker.enqueue(topic, &message, ctx);
        } else {
            ctx.emit(&Event::Indexed { until });
            self.index.insert(
                (self.round(until), self.next_entry),
                DelayedMessage { topic, message, until },
            );
        }
        self.next_entry += 1;
        self.release(broker, ctx);
    }

    fn wake_at(&self) -> Option<Millis> {
        self.timer.map(|(at, _)| at)
    }

    fn wake(&mut self, broker: &mut Broker, ctx: &mut Ctx) {
        self.timer = None;
        self.next_tick_at = ctx.now() + self.config.tick;
        self.release(broker, ctx);
    }

    fn recover(&mut self, broker: &mut Broker, ctx: &mut Ctx) {
        if !self.index.is_empty() {
            ctx.emit(&Event::IndexRebuilt { messages: self.index.len() });
        }

        self.release(broker, ctx);
    }

    fn crash(&mut self, loss: Loss) {
        let index =
            if loss == Loss::Disk { Map::default() } else { std::mem::take(&mut self.index) };
        *self = Self { index, next_entry: self.next_entry, ..Self::new(self.config) };
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        let in_memory = if peek.status(peek.me) == NodeStatus::Down { 0 } else { self.index.len() };
        let waiting = self.index.iter().take(in_memory).map(|(_, waiting)| waiting);
        let table = waiting_table(&["column.key", "deliverAt"], waiting, peek);
        view.panels.push(Panel::in_memory("panel.delay-index", "DelayedDeliveryTracker", table));
    }
}

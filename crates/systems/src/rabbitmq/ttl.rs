//! A TTL and a dead-letter exchange as a delay: queues that nobody consumes, where only the head
//! can expire.

use std::collections::VecDeque;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Loss, Peek, Unkeyed};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, Cell, Lane, MAX_SHOWN, NodeView, Panel, Tone};

use super::Event;
use crate::Message;
use crate::page_cache::WRITEBACK;
use crate::queue::{Broker, DelayStore, DelayedMessage};

#[derive(Clone, Default, Hash)]
struct TtlQueue {
    messages: VecDeque<DelayedMessage>,
    /// When the timer for the head of the queue goes off.
    timer: Option<Millis>,
    /// How many of the last messages are only in the page cache.
    unsynced: usize,
}

#[derive(Clone, Copy, Hash)]
pub struct TtlConfig {
    /// Whether each delay has a queue with its `x-message-ttl`. Otherwise there is one queue, and
    /// each message brings its own `expiration`.
    pub has_queue_per_delay: bool,
    /// Whether the queues are quorum queues: those that wait, and those that messages expire into.
    pub has_quorum_target: bool,
}

#[derive(Clone, Hash)]
pub struct TtlQueues {
    config: TtlConfig,
    /// The queues by their `x-message-ttl`.
    queues: Map<Option<i64>, TtlQueue>,
    sync_at: Option<Millis>,
    /// The keys of the messages that the last loss of power took, kept to be reported.
    lost: Unkeyed<Vec<EntityId>>,
}

impl TtlQueues {
    pub fn new(config: TtlConfig) -> Self {
        Self { config, queues: Map::default(), sync_at: None, lost: Unkeyed::default() }
    }
}

impl TtlQueue {
    fn expire(&mut self, target: &mut Broker, ctx: &mut Ctx) {
        let wall = ctx.wall();
        let mut latest_ahead = i64::MIN;
        while let Some(DelayedMessage { topic, message, until }) =
            self.messages.pop_front_if(|head| head.until <= wall)
        {
            let was_blocked = until < latest_ahead;
            ctx.about(message.key).emit(&Event::Expired { late_by: wall - until, was_blocked });
            latest_ahead = latest_ahead.max(until);
            target.enqueue(topic, &message, ctx);
        }
        self.timer = self.messages.front().map(|head| ctx.when_wall_reads(head.until));
    }
}

impl DelayStore for TtlQueues {
    fn accept(
        &mut self,
        topic: &'static str,
        message: Message,
        ttl: i64,
        target: &mut Broker,
        ctx: &mut Ctx,
    ) {
        let queue = self.queues.get_or_default(self.config.has_queue_per_delay.then_some(ttl));
        let until = ctx.wall() + ttl;
        let ahead = queue.messages.iter().find(|ahead| ahead.until > until);
        ctx.emit(&Event::QueuedWithTtl { until, behind: ahead.map(|ahead| ahead.message.key) });
        queue.messages.push_back(DelayedMessage { topic, message, until });
        if !self.config.has_quorum_target {
            queue.unsynced += 1;
            self.sync_at =
                self.sync_at.filter(|at| *at > ctx.now()).or(Some(ctx.now() + WRITEBACK));
        }
        if queue.timer.is_none() {
            queue.expire(target, ctx);
        }
    }

    fn wake_at(&self) -> Option<Millis> {
        self.queues.iter().filter_map(|(_, queue)| queue.timer).min()
    }

    fn wake(&mut self, target: &mut Broker, ctx: &mut Ctx) {
        let now = ctx.now();
        let woken =
            self.queues.values_mut().filter(|queue| queue.timer.is_some_and(|at| at <= now));
        for queue in woken {
            queue.expire(target, ctx);
        }
    }

    /// Dead-lettering is at most once, and at a start it races with a quorum queue's election. Here
    /// dead-lettering comes first.
    fn recover(&mut self, target: &mut Broker, ctx: &mut Ctx) {
        let wall = ctx.wall();
        for key in std::mem::take(&mut *self.lost) {
            ctx.about(key).emit(&Event::NotSaved { is_in_plugin: false });
        }
        let is_target_late = self.config.has_quorum_target;
        for queue in self.queues.values_mut() {
            while let Some(lost) =
                queue.messages.pop_front_if(|head| is_target_late && head.until <= wall)
            {
                ctx.about(lost.message.key).emit(&Event::LostAtStart);
            }
            queue.expire(target, ctx);
        }
    }

    fn save_at(&self) -> Option<Millis> {
        self.sync_at.filter(|_| self.queues.iter().any(|(_, queue)| !queue.messages.is_empty()))
    }

    fn save(&mut self) {
        self.sync_at = None;
        for queue in self.queues.values_mut() {
            queue.unsynced = 0;
        }
    }

    fn crash(&mut self, loss: Loss) {
        if loss == Loss::Disk {
            self.queues.clear();
        }
        for queue in self.queues.values_mut().filter(|_| loss == Loss::Power) {
            let kept = queue.messages.len().saturating_sub(std::mem::take(&mut queue.unsynced));
            self.lost.extend(queue.messages.drain(kept..).map(|lost| lost.message.key));
        }
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        let cell = |waiting: &DelayedMessage| Cell {
            badge: Some(Arg::Instant(waiting.until)),
            ..Cell::of(
                waiting.message.key,
                if waiting.until < peek.wall() { Tone::Alert } else { Tone::Tentative },
            )
        };
        let lane = |(ttl, queue): &(Option<i64>, TtlQueue)| {
            let cells = queue.messages.iter().take(MAX_SHOWN).map(cell).collect();
            Lane { name: ttl.map(Arg::Duration), first: 0, cells, cursors: Vec::new() }
                .cursor("cursor.head", 0)
        };
        let lanes = self.queues.iter().take(MAX_SHOWN).map(lane).collect();
        view.panels.push(Panel::stored(
            "panel.ttl-queues",
            "x-dead-letter-exchange",
            Body::Lanes(lanes),
        ));
    }
}

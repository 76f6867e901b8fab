//! A TTL and a dead-letter exchange as a delay: queues that nobody consumes, where only the head can expire.

use std::collections::VecDeque;

use crate::acked::{Broker, Hold, Waiting};
use crate::collections::Map;
use crate::kernel::{Ctx, Peek};
use crate::shop::brokers::Letter;
use crate::shop::timeouts::settings::{QUEUES, Queues, TARGET, Target};
use crate::time::Millis;
use crate::trace::Arg;
use crate::view::{Body, Cell, Lane, MOST_SHOWN, NodeView, Panel, Tone};

#[derive(Clone, Default, Hash)]
struct TtlQueue {
    messages: VecDeque<Waiting>,
    /// Aimed at the head.
    timer: Option<Millis>,
}

/// By `x-message-ttl`. The queue without one takes messages that bring their own `expiration`.
#[derive(Clone, Default, Hash)]
pub struct TtlQueues(Map<Option<i64>, TtlQueue>);

impl TtlQueue {
    fn expire(&mut self, target: &mut Broker, ctx: &mut Ctx) {
        let (wall, mut latest_ahead) = (ctx.wall(), i64::MIN);
        while let Some(Waiting { letter, until }) = self.messages.pop_front_if(|head| head.until <= wall) {
            let key = if until < latest_ahead { "ttl.expired-behind" } else { "ttl.expired" };
            ctx.about(letter.order).tell(key).with("by", Arg::Duration(wall - until));
            latest_ahead = latest_ahead.max(until);
            target.enqueue(letter, ctx);
        }
        self.timer = self.messages.front().map(|head| ctx.when_wall_reads(head.until));
    }
}

impl Hold for TtlQueues {
    fn accept(&mut self, letter: Letter, ttl: i64, target: &mut Broker, ctx: &mut Ctx) {
        let queue = self.0.get_or_default((ctx.get(&QUEUES) == Queues::PerDelay).then_some(ttl));
        let until = ctx.wall() + ttl;
        match queue.messages.iter().find(|ahead| ahead.until > until) {
            Some(ahead) => ctx.tell("ttl.blocked").with("ahead", ahead.letter.order),
            None => ctx.note("ttl.queued"),
        }
        .with("until", Arg::Instant(until));
        queue.messages.push_back(Waiting { letter, until });
        if queue.timer.is_none() {
            queue.expire(target, ctx);
        }
    }

    fn wake_at(&self) -> Option<Millis> {
        self.0.iter().filter_map(|(_, queue)| queue.timer).min()
    }

    fn wake(&mut self, target: &mut Broker, ctx: &mut Ctx) {
        let now = ctx.now();
        let woken = self.0.values_mut().filter(|queue| queue.timer.is_some_and(|at| at <= now));
        woken.for_each(|queue| queue.expire(target, ctx));
    }

    /// Dead-lettering is at most once, and at a start it races with a quorum queue's election. Here it comes first.
    fn recover(&mut self, target: &mut Broker, ctx: &mut Ctx) {
        let (wall, is_target_late) = (ctx.wall(), ctx.get(&TARGET) == Target::Quorum);
        for queue in self.0.values_mut() {
            while let Some(lost) = queue.messages.pop_front_if(|head| is_target_late && head.until <= wall) {
                ctx.about(lost.letter.order).tell("ttl.lost-at-start");
            }
            queue.expire(target, ctx);
        }
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        let cell = |waiting: &Waiting| Cell {
            badge: Some(Arg::Instant(waiting.until)),
            ..Cell::of(waiting.letter.order, if waiting.until < peek.wall() { Tone::Alert } else { Tone::Tentative })
        };
        let lane = |(ttl, queue): &(Option<i64>, TtlQueue)| {
            let cells = queue.messages.iter().take(MOST_SHOWN).map(cell).collect();
            Lane { name: ttl.map(Arg::Duration), first: 0, cells, cursors: Vec::new() }.cursor("cursor.head", 0)
        };
        let lanes = self.0.iter().take(MOST_SHOWN).map(lane).collect();
        view.panels.push(Panel::stored("panel.ttl-queues", "x-dead-letter-exchange", Body::Lanes(lanes)));
    }
}

//! Delayed delivery, after `InMemoryDelayedDeliveryTracker`. A message is in the topic at once, and the
//! subscription skips it until an index in memory says that it is due.

use crate::acked::{Broker, Hold, Waiting, waiting_table};
use crate::choices;
use crate::collections::Map;
use crate::kernel::{Ctx, Peek};
use crate::scenario::{Part, Refusal, Scenario, Setting};
use crate::shop::brokers::Letter;
use crate::shop::settings::Delay;
use crate::shop::timeouts::settings::{INSTANCES, waits_by};
use crate::time::{Millis, SECOND};
use crate::trace::{Arg, Status};
use crate::view::{NodeView, Panel};

choices! {
    pub enum Subscription { Shared = "shared", Exclusive = "exclusive" }
}

pub static SUBSCRIPTION: Setting<Subscription> =
    Setting::choice("timeouts.subscription", Subscription::NAMES).real("subscriptionType").when(is_used);
pub static TICK: Setting<Millis> =
    Setting::period("pulsar.delay_tick").or(SECOND).real("delayedDeliveryTickTimeMillis").when(tracks_delays);
pub static STRICT: Setting<bool> =
    Setting::flag("pulsar.delay_strict").real("isDelayedDeliveryDeliverAtTimeStrict").when(tracks_delays);

pub static PART: Part = Part { settings: &[&SUBSCRIPTION.spec, &TICK.spec, &STRICT.spec], check, ..Part::EMPTY };

fn is_used(scenario: &Scenario) -> bool {
    waits_by(scenario, Delay::DeliverAfter)
}

/// An exclusive subscription ignores delays.
fn tracks_delays(scenario: &Scenario) -> bool {
    is_used(scenario) && scenario.get(&SUBSCRIPTION) == Subscription::Shared
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if is_used(scenario) && scenario.get(&SUBSCRIPTION) == Subscription::Exclusive && scenario.get(&INSTANCES) > 1 {
        return Err(Refusal::new("problem.exclusive-has-one-consumer", &SUBSCRIPTION.spec));
    }
    Ok(())
}

#[derive(Clone, Default, Hash)]
pub struct Tracker {
    /// By `deliverAt`, and then by place in the topic. Reading the backlog after a restart gives the same index again.
    index: Map<(i64, u32), Waiting>,
    entries: u32,
    timer: Option<Millis>,
    /// The timer goes off at most once a tick.
    rests_until: Millis,
}

fn cutoff(ctx: &Ctx) -> i64 {
    ctx.wall() + if ctx.get(&STRICT) { 0 } else { ctx.get(&TICK) as i64 }
}

impl Tracker {
    /// What the dispatcher does at each read. Messages released together come out in the order of the topic.
    fn release(&mut self, queue: &mut Broker, ctx: &mut Ctx) {
        let mut due = Map::default();
        while let Some(&((_, entry), waiting)) = self.index.first().filter(|(_, first)| first.until <= cutoff(ctx)) {
            self.index.pop_first();
            due.insert(entry, waiting);
        }
        for &(_, Waiting { letter, until }) in due.iter() {
            let (left, tick) = (until - ctx.wall(), Arg::duration(ctx.get(&TICK)));
            let key = if left > 0 { "tracker.within-a-tick" } else { "tracker.due" };
            ctx.about(letter.order).tell(key).with("left", Arg::Duration(left)).with("tick", tick);
            queue.enqueue(letter, ctx);
        }
        self.timer = self.index.first().map(|(_, first)| ctx.when_wall_reads(first.until).max(self.rests_until));
    }
}

impl Hold for Tracker {
    fn accept(&mut self, letter: Letter, until: i64, queue: &mut Broker, ctx: &mut Ctx) {
        if ctx.get(&SUBSCRIPTION) == Subscription::Exclusive {
            ctx.tell("tracker.ignored");
            return queue.enqueue(letter, ctx);
        }
        if until > cutoff(ctx) {
            ctx.tell("tracker.indexed").with("until", Arg::Instant(until));
        }
        self.index.insert((until, self.entries), Waiting { letter, until });
        self.entries += 1;
        self.release(queue, ctx);
    }

    fn wake_at(&self) -> Option<Millis> {
        self.timer
    }

    fn wake(&mut self, queue: &mut Broker, ctx: &mut Ctx) {
        self.rests_until = ctx.now() + ctx.get(&TICK);
        self.release(queue, ctx);
    }

    fn recover(&mut self, queue: &mut Broker, ctx: &mut Ctx) {
        if !self.index.is_empty() {
            ctx.tell("tracker.rebuilt").with("count", self.index.len());
        }
        self.rests_until = 0;
        self.release(queue, ctx);
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        let in_memory = if peek.status(peek.me) == Status::Down { 0 } else { self.index.len() };
        let waiting = self.index.iter().take(in_memory).map(|(_, waiting)| waiting);
        let table = waiting_table(&["column.order", "deliverAt"], waiting, peek);
        view.panels.push(Panel::in_memory("panel.delay-index", "DelayedDeliveryTracker", table));
    }
}

//! The beats that a wheel tells.

use halfwheel_wheel::{Place, Placement, Timeout, Timer};

use super::wheel::order_of;
use super::{Wheel, WheelType};
use crate::kernel::Ctx;
use crate::time::Millis;
use crate::trace::Arg;

/// With more orders than this in a run, a beat for each pass of the pointer would drown the story.
const MOST_FOLLOWED: u32 = 8;
/// Of a wait with more rounds than this, only the first and the last pass are told.
const MOST_PASSES_TOLD: u64 = 3;

/// The tasks whose `remainingRounds` the story follows down to 0.
#[derive(Clone, Default, Hash)]
pub(super) struct Passes(Vec<Followed>);

#[derive(Clone, Hash)]
struct Followed {
    placed: Placement,
    /// What its rounds will be before the next pass that is told. Never 0.
    rounds: u64,
}

impl Passes {
    pub fn forget(&mut self, timeout: Timeout) {
        self.0.retain(|followed| followed.placed.timeout != timeout);
    }
}

impl Wheel {
    /// For a task that has no bucket yet, or never will.
    pub(super) fn tell_added(&self, ctx: &mut Ctx, timeout: Timeout) {
        let key = match self.geometry.kind {
            WheelType::Netty => "wheel.queued",
            WheelType::Heap => "wheel.heaped",
            _ => "wheel.due-already",
        };
        let delay = Arg::Duration(self.deadline(timeout) - ctx.now() as i64);
        ctx.about(order_of(timeout)).tell(key).with("delay", delay);
    }

    pub(super) fn tell_placed(&mut self, ctx: &mut Ctx, placed: Placement, just_added: bool) {
        let Placement { timeout, level, bucket, rounds, tick, pointer } = placed;
        let key = match self.geometry.kind {
            WheelType::Netty if tick < pointer as i64 => "wheel.transferred-overdue",
            WheelType::Netty => "wheel.transferred",
            WheelType::Kafka if just_added => "wheel.levelled",
            WheelType::Kafka => "wheel.cascaded",
            _ => "wheel.placed",
        };
        let (delay, buckets) = (self.deadline(timeout) - ctx.now() as i64, self.buckets());
        ctx.about(order_of(timeout))
            .tell(key)
            .with("delay", Arg::Duration(delay))
            .with("tick", tick)
            .with("ticks", tick - pointer as i64)
            .with("from", pointer % u64::from(buckets))
            .with("buckets", buckets)
            .with("bucket", bucket)
            .with("rounds", rounds)
            .with("level", level)
            .with("width", Arg::duration(self.geometry.tick * u64::from(buckets).pow(level)));
        if rounds > 0 && ctx.cast().orders.len() <= MOST_FOLLOWED {
            self.passes.0.push(Followed { placed, rounds: rounds as u64 });
        }
    }

    pub(super) fn tell_fired(&self, ctx: &mut Ctx, timeout: Timeout) {
        let late = ctx.now() as i64 - self.deadline(timeout);
        let key = match (late, self.geometry.kind) {
            (..0, _) => "wheel.fired-early",
            (0, WheelType::Textbook) => "wheel.fired",
            (0, WheelType::Heap) => "wheel.fired-from-heap",
            (0, _) => "wheel.fired-on-time",
            (_, WheelType::Netty | WheelType::Textbook) if late <= self.geometry.tick as i64 => "wheel.fired-rounded",
            _ => "wheel.fired-late",
        };
        let due = Arg::Instant(self.deadline(timeout));
        ctx.about(order_of(timeout)).tell(key).with("due", due).with("by", Arg::Duration(late.abs()));
    }

    /// When the pointer next makes a pass that is told, on the wheel's own clock.
    pub(super) fn next_pass(&self) -> Option<Millis> {
        // Netty runs a tick at its end.
        let lag = u64::from(self.geometry.kind == WheelType::Netty);
        let tick = |followed: &Followed| followed.placed.tick as u64 - followed.rounds * u64::from(self.buckets());
        self.passes.0.iter().map(|followed| (tick(followed) + lag) * self.geometry.tick).min()
    }

    /// Reads each followed task's rounds off the wheel, and tells those that have fallen.
    pub(super) fn tell_passes(&mut self, ctx: &mut Ctx) {
        let Self { service, passes, .. } = self;
        passes.0.retain_mut(|Followed { placed, rounds: before }| {
            let mut now = None;
            service.inspect(0, &mut |timeout, place| match place {
                Place::Bucket { rounds, .. } if timeout == placed.timeout => now = Some(rounds),
                _ => {}
            });
            let Some(rounds) = now else { return false };
            if rounds < *before {
                let skips = rounds >= MOST_PASSES_TOLD;
                let key = match rounds {
                    0 => "wheel.passed-last",
                    _ if skips => "wheel.passed-first",
                    _ => "wheel.passed",
                };
                let told = ctx.about(order_of(placed.timeout)).tell(key).with("bucket", placed.bucket);
                told.with("before", rounds + 1).with("rounds", rounds);
                *before = if skips { 1 } else { rounds };
            }
            rounds > 0
        });
    }
}

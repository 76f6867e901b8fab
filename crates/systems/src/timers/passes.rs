//! Follows a few tasks' `remainingRounds` down to 0. A wheel skips its empty ticks, so it has to
//! wake for the passes that it reports.

use halfwheel_sim::kernel::Ctx;
use halfwheel_sim::time::Millis;
use halfwheel_wheel::{Place, Placement, Timeout, Timer};

use super::{Event, Wheel, WheelType, entity_of};

/// With more entities than this in a run, an event for each pass of the pointer would be noise.
const MAX_FOLLOWED: u32 = 8;
/// For a task with more rounds than this, only the first and the last pass are reported.
const MAX_PASSES_REPORTED: u64 = 3;

/// The tasks whose `remainingRounds` are followed down to 0.
#[derive(Clone, Default, Hash)]
pub(super) struct Passes(Vec<Followed>);

#[derive(Clone, Hash)]
struct Followed {
    placed: Placement,
    /// The task's rounds just before the next pass that is reported. Never 0.
    rounds: u64,
}

impl Passes {
    pub fn forget(&mut self, timeout: Timeout) {
        self.0.retain(|followed| followed.placed.timeout != timeout);
    }
}

impl Wheel {
    pub(super) fn follow(&mut self, placed: Placement, ctx: &Ctx) {
        let rounds = placed.rounds;
        if rounds > 0 && ctx.cast().entities.len() <= MAX_FOLLOWED {
            self.passes.0.push(Followed { placed, rounds: rounds as u64 });
        }
    }

    /// When the pointer next makes a pass that is reported, on the wheel's own clock.
    pub(super) fn next_pass(&self) -> Option<Millis> {
        // Netty runs a tick at its end.
        let lag = u64::from(self.geometry.kind == WheelType::Netty);
        let tick = |followed: &Followed| {
            followed.placed.tick as u64 - followed.rounds * u64::from(self.buckets())
        };
        self.passes.0.iter().map(|followed| (tick(followed) + lag) * self.geometry.tick).min()
    }

    /// Reads each followed task's rounds off the wheel, and reports those that have fallen.
    pub(super) fn report_passes(&mut self, ctx: &mut Ctx) {
        let Self { service, passes, .. } = self;
        passes.0.retain_mut(|Followed { placed, rounds: before }| {
            let mut remaining = None;
            service.inspect(0, &mut |timeout, place| match place {
                Place::Bucket { rounds, .. } if timeout == placed.timeout => {
                    remaining = Some(rounds)
                }
                _ => {}
            });
            let Some(rounds) = remaining else { return false };
            if rounds < *before {
                let skips = rounds >= MAX_PASSES_REPORTED;
                ctx.about(entity_of(placed.timeout)).emit(&Event::Passed {
                    bucket: placed.bucket,
                    rounds,
                    skips,
                });
                *before = if skips { 1 } else { rounds };
            }
            rounds > 0
        });
    }
}

//! What ends a run that would not end by itself.

use std::any::Any;

use halfwheel_sim::kernel::{
    Blueprint, Checker, CheckerCtx, Ctx, Ending, Input, Loss, MAX_EVENTS, Node, Peek, Recorder,
    Timing, World,
};
use halfwheel_sim::promise::{Finding, Promise};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::{HOUR, Millis, SECOND};

#[derive(Clone, Hash)]
struct NoPromises;

impl Checker for NoPromises {
    fn promises(&self) -> Vec<Promise> {
        Vec::new()
    }

    fn listens_to(&self, _: &dyn Any) -> bool {
        false
    }

    fn observe(&mut self, _: &dyn Any, _: &mut CheckerCtx) {}

    fn assess(&self, _: &Peek, _: &mut Vec<Finding>) {}
}

/// Wakes every second for ever, and reports up to this many events each time.
#[derive(Clone, Hash)]
struct Scanner(u32);

impl Node for Scanner {
    fn handle(&mut self, _: Input, ctx: &mut Ctx) {
        for _ in 0..self.0 {
            if ctx.is_at_event_limit() {
                break;
            }
            ctx.emit(&());
        }
        ctx.after(SECOND, ());
    }

    fn crash(&mut self, _: Loss) {}
}

fn run(events_per_turn: u32, until: Option<Millis>) -> (Ending, World) {
    let mut blueprint = Blueprint::new(NoPromises);
    let role = blueprint.cast.declare_role("scanner");
    blueprint.add(role, Scanner(events_per_turn));
    let timing = Timing { latency: 5, until, settle: HOUR, every_tick: false };
    let mut world = blueprint.build(&Scenario::default(), timing);
    (world.run(&mut Recorder::default()), world)
}

#[test]
fn work_without_progress_settles_unless_until_comes_first() {
    let (ending, world) = run(1, None);
    assert_eq!((ending, world.now()), (Ending::Settled, HOUR));
    let (ending, world) = run(1, Some(10 * SECOND));
    assert_eq!((ending, world.now()), (Ending::Until, 10 * SECOND));
}

#[test]
fn the_limit_on_events_ends_a_run_in_the_middle_of_a_long_turn() {
    let (ending, world) = run(MAX_EVENTS / 3 * 2, None);
    assert_eq!((ending, world.now(), world.events()), (Ending::TooManyEvents, SECOND, MAX_EVENTS));
}

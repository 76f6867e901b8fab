//! `delay = "wheel"`: timers in the service's own memory. They run on monotonic time, and die with
//! the process.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Ctx, Input, Locals, Loss, Node, Peek, Routine, Scope, Unkeyed};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::view::NodeView;
use halfwheel_systems::timers::Wheel;

use super::cancel::ONCE;
use super::{arm_step, install_service, remaining};
use crate::model::Shop;
use crate::settings::timers::geometry;

const TURN: &str = "turn";

#[derive(Clone, Hash)]
pub(super) struct InMemory {
    wheel: Wheel,
    /// What a timer does when it fires.
    on_fire: &'static Routine,
    /// What refills the wheel after a restart, if anything does.
    reload: Option<&'static Routine>,
    /// How many timers the wheel holds, or after a crash how many it lost. Only the story uses it.
    held: Unkeyed<u32>,
}

pub(super) fn install(shop: &mut Shop) {
    let mechanism = InMemory::new(shop.scenario, &ONCE, None);
    install_service(shop, &ARM, |_| mechanism.clone());
}

pub(super) static ARM: Routine = Routine { name: "arm-wheel", steps: &[arm_step(add)] };

pub(super) fn add(scope: &mut Scope) {
    let order = scope.entity();
    let delay = remaining(scope);
    let (mechanism, ctx) = scope.split::<InMemory>();
    mechanism.add(order, delay, ctx);
}

impl InMemory {
    pub fn new(
        scenario: &Scenario,
        on_fire: &'static Routine,
        reload: Option<&'static Routine>,
    ) -> Self {
        Self { wheel: Wheel::new(geometry(scenario)), on_fire, reload, held: Unkeyed(0) }
    }

    pub fn add(&mut self, order: EntityId, delay: i64, ctx: &mut Ctx) {
        *self.held += 1;
        self.wheel.add(ctx, order, delay);
        ctx.about(order).alarm(TURN, self.wheel.next_wake());
    }
}

impl Node for InMemory {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                self.wheel.start(ctx);
                if let lost @ 1.. = std::mem::take(&mut *self.held) {
                    ctx.tell("timeouts.wheel-empty").with("lost", lost);
                }
                if let Some(reload) = self.reload.filter(|_| ctx.now() > 0) {
                    ctx.start(reload, Locals::default());
                }
            }
            Input::Job(TURN) => {
                while let Some(order) = self.wheel.fire(ctx) {
                    *self.held -= 1;
                    ctx.about(order).start(self.on_fire, Locals::default());
                }
                ctx.alarm(TURN, self.wheel.next_wake());
            }
            _ => {}
        }
    }

    fn crash(&mut self, _: Loss) {
        self.wheel.clear();
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        view.panels.push(self.wheel.panel(peek));
    }
}

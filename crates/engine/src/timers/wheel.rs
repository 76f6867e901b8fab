//! A timer that a node keeps in its memory.

use halfwheel_wheel::{OnPlace, Place, Placement, Service, Structure, Timeout, Timer};

use super::narration::Passes;
use super::view::{Fortune, Journal};
use super::{Geometry, WheelType};
use crate::cast::OrderId;
use crate::kernel::{Ctx, Unkeyed};
use crate::scenario::Scenario;
use crate::time::Millis;

/// The structure that `[wheel]` describes, holding orders and telling what it does with them.
///
/// Call [`Wheel::start`] when the node starts and [`Wheel::clear`] when it crashes. After every change,
/// set an alarm for [`Wheel::next_wake`]; when it rings, call [`Wheel::fire`] until it returns `None`.
#[derive(Clone, Hash)]
pub struct Wheel {
    pub(super) geometry: Geometry,
    pub(super) service: Service,
    /// The true time of the service's 0.
    pub(super) origin: Millis,
    /// Found due while adding, and not yet handed to the node.
    overdue: Vec<Timeout>,
    pub(super) passes: Passes,
    pub(super) journal: Unkeyed<Journal>,
}

pub(super) fn order_of(timeout: Timeout) -> OrderId {
    OrderId(timeout.task)
}

impl Wheel {
    pub fn new(scenario: &Scenario) -> Self {
        Self::empty(Geometry::of(scenario))
    }

    fn empty(geometry: Geometry) -> Self {
        let (passes, journal) = Default::default();
        Self { geometry, service: geometry.service(), origin: 0, overdue: Vec::new(), passes, journal }
    }

    /// Its ticks count from now.
    pub fn start(&mut self, ctx: &Ctx) {
        self.origin = ctx.now();
    }

    /// Loses every timer.
    pub fn clear(&mut self) {
        let mut journal = std::mem::take(&mut self.journal);
        journal.lose_waiting();
        *self = Self { journal, ..Self::empty(self.geometry) };
    }

    /// Arms a timer, and tells where it went. The delay may be negative.
    pub fn add(&mut self, ctx: &mut Ctx, order: OrderId, delay: i64) -> Timeout {
        // The pointer is only moved on demand, and the arithmetic starts from it.
        while let Some(timeout) = self.poll_aloud(ctx, &mut |_| {}) {
            self.overdue.push(timeout);
        }
        self.add_aloud(ctx, order, delay, &mut |_| {})
    }

    /// A timer of this order that can still be cancelled. It looks through them all.
    pub fn find(&self, order: OrderId) -> Option<Timeout> {
        let mut found = None;
        self.service.inspect(0, &mut |timeout, place| {
            if order_of(timeout) == order && !matches!(place, Place::Heap { cancelled: true, .. }) {
                found = Some(timeout);
            }
        });
        found
    }

    /// Returns whether it was in time.
    pub fn cancel(&mut self, ctx: &mut Ctx, timeout: Timeout) -> bool {
        let in_time = self.cancel_quietly(timeout);
        ctx.about(order_of(timeout)).tell(match (in_time, self.geometry.kind) {
            (false, _) => "wheel.cancel-too-late",
            (true, WheelType::Heap) => "wheel.cancelled-in-heap",
            (true, _) => "wheel.cancelled",
        });
        in_time
    }

    /// The next order that is due, which it also puts in hand.
    pub fn fire(&mut self, ctx: &mut Ctx) -> Option<OrderId> {
        let timeout = if self.overdue.is_empty() { self.poll_aloud(ctx, &mut |_| {})? } else { self.overdue.remove(0) };
        self.tell_fired(ctx, timeout);
        Some(order_of(timeout))
    }

    /// In true time; a past time means at once.
    pub fn next_wake(&self) -> Option<Millis> {
        let pass = self.next_pass().filter(|_| !self.service.is_stalled());
        let overdue = self.overdue.first().map(|_| 0);
        [self.service.next_due(), pass, overdue].into_iter().flatten().min().map(|due| self.origin + due)
    }

    /// How many buckets a level really has.
    pub(super) fn buckets(&self) -> u32 {
        match self.service.structure() {
            Structure::Netty(wheel) => wheel.buckets(),
            _ => self.geometry.buckets,
        }
    }

    /// In true time.
    pub(super) fn deadline(&self, timeout: Timeout) -> i64 {
        self.origin as i64 + timeout.deadline
    }

    pub(super) fn add_aloud(&mut self, ctx: &mut Ctx, order: OrderId, delay: i64, on_place: OnPlace) -> Timeout {
        let mut placement = None;
        let timeout = self.add_quietly(ctx.now(), order, delay, &mut |placed| placement = Some(placed));
        ctx.expect_until(ctx.now().saturating_add_signed(delay));
        match placement {
            Some(placed) => {
                on_place(placed);
                self.tell_placed(ctx, placed, true);
            }
            None => self.tell_added(ctx, timeout),
        }
        timeout
    }

    pub(super) fn poll_aloud(&mut self, ctx: &mut Ctx, on_place: OnPlace) -> Option<Timeout> {
        let mut placements = Vec::new();
        let timeout = self.poll_quietly(ctx.now(), &mut |placed| placements.push(placed));
        for placed in placements {
            on_place(placed);
            self.tell_placed(ctx, placed, false);
        }
        if timeout.is_none() {
            self.tell_passes(ctx);
        }
        timeout
    }

    pub(super) fn add_quietly(&mut self, now: Millis, order: OrderId, delay: i64, on_place: OnPlace) -> Timeout {
        self.journal.open(order, now as i64 + delay);
        self.service.add(now - self.origin, delay, order.0, &mut noting(&mut self.journal, on_place))
    }

    pub(super) fn poll_quietly(&mut self, now: Millis, on_place: OnPlace) -> Option<Timeout> {
        let timeout = self.service.poll(now - self.origin, &mut noting(&mut self.journal, on_place))?;
        self.journal.close(order_of(timeout), Fortune::Fired(now));
        Some(timeout)
    }

    pub(super) fn cancel_quietly(&mut self, timeout: Timeout) -> bool {
        let in_time = self.service.cancel(timeout);
        if in_time {
            self.passes.forget(timeout);
            self.journal.close(order_of(timeout), Fortune::Cancelled);
        }
        in_time
    }
}

fn noting<'a>(journal: &'a mut Journal, on_place: OnPlace<'a>) -> impl FnMut(Placement) + 'a {
    move |placed| {
        journal.place(placed);
        on_place(placed);
    }
}

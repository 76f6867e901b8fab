//! Adding, cancelling and firing the tasks of a timer, and reporting each step.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Ctx, Unkeyed};
use halfwheel_sim::time::Millis;
use halfwheel_wheel::{OnPlace, Placement, Service, Structure, Timeout, Timer};

use super::panels::Journal;
use super::passes::Passes;
use super::{Event, Geometry, TaskStatus};

/// A timer structure that holds one timer for each entity, and reports what it does with them.
///
/// Call [`Wheel::start`] when the node starts and [`Wheel::clear`] when it crashes. After every
/// change, set an alarm for [`Wheel::next_wake`]; when it rings, call [`Wheel::fire`] until it
/// returns `None`.
#[derive(Clone, Hash)]
pub struct Wheel {
    pub geometry: Geometry,
    pub service: Service,
    /// The true time of the service's 0.
    pub origin: Millis,
    /// The tasks that were found due while adding another, and are not yet handed to the node.
    overdue: Vec<Timeout>,
    pub(super) passes: Passes,
    pub(super) journal: Unkeyed<Journal>,
}

pub fn entity_of(timeout: Timeout) -> EntityId {
    EntityId(timeout.task)
}

impl Wheel {
    pub fn new(geometry: Geometry) -> Self {
        Self {
            geometry,
            service: geometry.service(),
            origin: 0,
            overdue: Vec::new(),
            passes: Passes::default(),
            journal: Unkeyed::default(),
        }
    }

    /// Starts the wheel, whose ticks count from now.
    pub fn start(&mut self, ctx: &Ctx) {
        self.origin = ctx.now();
    }

    /// Loses every timer.
    pub fn clear(&mut self) {
        let mut journal = std::mem::take(&mut self.journal);
        journal.lose_waiting();
        *self = Self { journal, ..Self::new(self.geometry) };
    }

    /// Arms a timer, and reports where it went. The delay may be negative.
    pub fn add(&mut self, ctx: &mut Ctx, entity: EntityId, delay: i64) -> Timeout {
        // The pointer is only moved on demand, and the arithmetic starts from it.
        while let Some(timeout) = self.poll_traced(ctx, &mut |_| {}) {
            self.overdue.push(timeout);
        }
        self.add_traced(ctx, entity, delay, &mut |_| {})
    }

    /// Cancels a timer, and returns whether that was in time.
    pub fn cancel(&mut self, ctx: &mut Ctx, timeout: Timeout) -> bool {
        let in_time = self.cancel_untraced(timeout);
        ctx.about(entity_of(timeout))
            .emit(&Event::Cancelled { kind: self.geometry.kind, is_in_time: in_time });
        in_time
    }

    /// Fires the next timer that is due. Returns its entity, which becomes the current one.
    pub fn fire(&mut self, ctx: &mut Ctx) -> Option<EntityId> {
        let timeout = if self.overdue.is_empty() {
            self.poll_traced(ctx, &mut |_| {})?
        } else {
            self.overdue.remove(0)
        };
        self.report_fired(ctx, timeout);
        Some(entity_of(timeout))
    }

    /// The true time at which to call [`Wheel::fire`]. A past time means at once.
    pub fn next_wake(&self) -> Option<Millis> {
        let pass = self.next_pass().filter(|_| !self.service.is_stalled());
        let overdue = self.overdue.first().map(|_| 0);
        [self.service.next_due(), pass, overdue]
            .into_iter()
            .flatten()
            .min()
            .map(|due| self.origin + due)
    }

    pub fn report_fired(&self, ctx: &mut Ctx, timeout: Timeout) {
        let due = self.deadline(timeout);
        let late_by = ctx.now() as i64 - due;
        ctx.about(entity_of(timeout)).emit(&Event::Fired { geometry: self.geometry, due, late_by });
    }

    fn report_placed(&mut self, ctx: &mut Ctx, placement: Placement, is_new: bool) {
        let delay = self.deadline(placement.timeout) - ctx.now() as i64;
        let event = Event::Placed {
            geometry: self.geometry,
            buckets: self.buckets(),
            placement,
            delay,
            is_new,
        };
        ctx.about(entity_of(placement.timeout)).emit(&event);
        self.follow(placement, ctx);
    }

    /// How many buckets a level really has.
    pub(super) fn buckets(&self) -> u32 {
        match self.service.structure() {
            Structure::Netty(wheel) => wheel.buckets(),
            _ => self.geometry.buckets,
        }
    }

    /// The true time at which a timer is due.
    pub(super) fn deadline(&self, timeout: Timeout) -> i64 {
        self.origin as i64 + timeout.deadline
    }

    /// Arms a timer without first moving the pointer, and reports where it went.
    pub fn add_traced(
        &mut self,
        ctx: &mut Ctx,
        entity: EntityId,
        delay: i64,
        on_place: OnPlace,
    ) -> Timeout {
        let mut placement = None;
        let timeout =
            self.add_untraced(ctx.now(), entity, delay, &mut |placed| placement = Some(placed));
        ctx.expect_until(ctx.now().saturating_add_signed(delay));
        match placement {
            Some(placed) => {
                on_place(placed);
                self.report_placed(ctx, placed, true);
            }
            None => {
                let delay = self.deadline(timeout) - ctx.now() as i64;
                ctx.about(entity).emit(&Event::Added { kind: self.geometry.kind, delay });
            }
        }
        timeout
    }

    /// Takes the next timer that is due, and reports the placements and passes on the way.
    pub fn poll_traced(&mut self, ctx: &mut Ctx, on_place: OnPlace) -> Option<Timeout> {
        let mut placements = Vec::new();
        let timeout = self.poll_untraced(ctx.now(), &mut |placed| placements.push(placed));
        for placed in placements {
            on_place(placed);
            self.report_placed(ctx, placed, false);
        }
        if timeout.is_none() {
            self.report_passes(ctx);
        }
        timeout
    }

    /// Like [`Wheel::add_traced`], but reports nothing.
    pub fn add_untraced(
        &mut self,
        now: Millis,
        entity: EntityId,
        delay: i64,
        on_place: OnPlace,
    ) -> Timeout {
        self.journal.open(entity, now as i64 + delay);
        self.service.add(
            now - self.origin,
            delay,
            entity.0,
            &mut journaling(&mut self.journal, on_place),
        )
    }

    /// Like [`Wheel::poll_traced`], but reports nothing.
    pub fn poll_untraced(&mut self, now: Millis, on_place: OnPlace) -> Option<Timeout> {
        let timeout =
            self.service.poll(now - self.origin, &mut journaling(&mut self.journal, on_place))?;
        self.journal.close(entity_of(timeout), TaskStatus::Fired(now));
        Some(timeout)
    }

    /// Like [`Wheel::cancel`], but reports nothing.
    pub fn cancel_untraced(&mut self, timeout: Timeout) -> bool {
        let in_time = self.service.cancel(timeout);
        if in_time {
            self.passes.forget(timeout);
            self.journal.close(entity_of(timeout), TaskStatus::Cancelled);
        }
        in_time
    }
}

/// Wraps `on_place` so that each placement also goes into the journal.
fn journaling<'a>(journal: &'a mut Journal, on_place: OnPlace<'a>) -> impl FnMut(Placement) + 'a {
    move |placed| {
        journal.place(placed);
        on_place(placed);
    }
}

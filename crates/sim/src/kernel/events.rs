//! How a node reports what it has done: as a value of its own event type.
//!
//! The checker sees each event, and the application's [`EventDescriber`] gives it words if the run
//! is being recorded. So a protocol chooses neither a verdict nor a sentence.

use std::any::Any;

use super::{CheckerCtx, Ctx, Exception};
use crate::cast::NodeId;
use crate::scenario::Scenario;
use crate::trace::{EventBuilder, EventDetail, EventNumber};

/// Gives a recorded event its text key and its arguments, and says whether it is a beat.
pub type EventDescriber = fn(&dyn Any, EventBuilder, &Scenario);

/// What the kernel itself reports.
pub enum KernelEvent {
    PartitionHealed { other: NodeId },
    StepThrew { step: &'static str, exception: Exception },
}

impl Ctx<'_> {
    /// Reports an event about the current entity, as an entry of its own in the record.
    pub fn emit(&mut self, event: &dyn Any) {
        let number = self.record(EventDetail::Note { toward: None }, false);
        self.describe(number, event);
        self.notify_checker(event);
    }

    /// Reports what the message that was just sent means. The send is its entry in the record.
    pub fn annotate(&mut self, event: &dyn Any) {
        self.describe(self.last_sent, event);
        self.notify_checker(event);
    }

    /// Reports an event to the checker alone. The node learns nothing from it.
    pub fn notify_checker(&mut self, event: &dyn Any) {
        if !self.machine.checker.get().listens_to(event) {
            return;
        }
        let now = self.now();
        let mut checker_ctx =
            CheckerCtx { now, entity: self.entity, breaches: Vec::new(), progress: false };
        self.machine.checker.edit().observe(event, &mut checker_ctx);
        if checker_ctx.progress {
            self.expect_until(now);
        }
        for breach in checker_ctx.breaches {
            if !self.machine.breaches.iter().any(|known| breach.is_repeat_of(known)) {
                self.record_breach(breach);
            }
        }
    }

    fn describe(&mut self, number: Option<EventNumber>, event: &dyn Any) {
        if number.is_some() {
            let plan = &self.machine.plan;
            (plan.describe)(event, self.recorder.builder(number), plan.scenario_of(self.me.role));
        }
    }
}

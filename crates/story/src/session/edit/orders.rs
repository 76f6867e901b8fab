//! The edits that add an order, a payment or a task.

use halfwheel_shop::language::{Problem, parse_value};
use halfwheel_shop::settings::shop::{COUNT, ORDER_AT, ORDER_ID, ORDERS, PAY_AT};
use halfwheel_shop::settings::timers::{TASK_AT, TASK_DELAY, TASK_ID, TASKS};
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::scenario::{Entry, Value};
use halfwheel_sim::time::Millis;

use super::{Edited, SeekTarget, duration, next_instant};
use crate::Session;

impl Session {
    /// The label that the next order or task gets.
    pub fn unused_label(&self) -> String {
        self.run().cast().entities.unused_label()
    }

    pub fn place_order(&self, now: Millis) -> Edited {
        let at = next_instant(now);
        let entry = Entry::default()
            .with(&ORDER_ID, Value::Text(self.unused_label()))
            .with(&ORDER_AT, duration(at));
        self.add(&ORDERS, entry, SeekTarget::At(at))
    }

    pub fn add_task(&self, typed_delay: &str, now: Millis) -> Edited {
        let at = next_instant(now);
        let entry = Entry::default()
            .with(&TASK_ID, Value::Text(self.unused_label()))
            .with(&TASK_AT, duration(at))
            .with(&TASK_DELAY, parse_value(&TASK_DELAY.spec, typed_delay)?);
        self.add(&TASKS, entry, SeekTarget::At(at))
    }

    /// The orders that have an entry of their own, are stored by the time that a payment would come,
    /// and have been neither paid for nor cancelled.
    pub fn payable(&self, now: Millis) -> Vec<EntityId> {
        let scenario = self.explicit(&ORDERS);
        let orders = &self.run().cast().entities;
        let reports = self.run().report.orders();
        let is_payable = |order: &EntityId| {
            let entry = &scenario.entries(&ORDERS)[orders.origin(*order).0];
            let report = &reports[order.index()];
            let closed = [scenario.get_in(entry, &PAY_AT), report.cancelled_ms];
            entry.given(&COUNT.spec).is_none()
                && report.stored_ms.is_some_and(|stored| stored < next_instant(now))
                && scenario.get_in(entry, &ORDER_AT) <= now
                && closed.iter().flatten().all(|at| *at > now)
        };
        orders.iter().take(reports.len()).filter(is_payable).collect()
    }

    pub fn pay(&self, order: EntityId, now: Millis) -> Edited {
        if !self.payable(now).contains(&order) {
            return Err(Problem::new("orders.nothing-to-pay"));
        }
        let at = next_instant(now);
        let (index, _) = self.run().cast().entities.origin(order);
        let mut scenario = self.explicit(&ORDERS);
        scenario.entries_mut(&ORDERS)[index].set(&PAY_AT.spec, duration(at));
        self.rewrite(&scenario, SeekTarget::At(at))
    }
}

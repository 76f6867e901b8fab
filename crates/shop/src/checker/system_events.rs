//! What the brokers' events mean for an order.

use std::any::Any;

use halfwheel_systems::{kafka, queue, rocketmq};

use crate::model::facts::Fact;
use crate::role;

pub(super) fn fact_in(event: &dyn Any) -> Option<Fact> {
    if let Some(event) = event.downcast_ref() {
        match *event {
            rocketmq::Event::Checked { .. } => Some(Fact::Checked),
            rocketmq::Event::HalfDiscarded { .. } => Some(Fact::Discarded),
            rocketmq::Event::DeadLettered { group, .. } => if_stock(group, Fact::Parked),
            rocketmq::Event::DeadLetterReplayed { group } => if_stock(group, Fact::Replayed),
            _ => None,
        }
    } else if let Some(event) = event.downcast_ref() {
        match *event {
            queue::Event::DeadLettered { group, .. } => if_stock(group, Fact::Parked),
            queue::Event::DeadLetterReplayed { group } => if_stock(group, Fact::Replayed),
            _ => None,
        }
    } else {
        match *event.downcast_ref()? {
            kafka::Event::DeadLettered { group } => if_stock(group, Fact::Parked),
            kafka::Event::DeadLetterReplayed { group } => if_stock(group, Fact::Replayed),
            _ => None,
        }
    }
}

/// Only the stock service's dead letters excuse a missing deduction. That service's consumer group
/// is named after its role.
fn if_stock(group: &str, fact: Fact) -> Option<Fact> {
    (group == role::name(role::STOCK)).then_some(fact)
}

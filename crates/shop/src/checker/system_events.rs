//! What the brokers' events mean for an order.

use std::any::Any;

use halfwheel_systems::{kafka, queue, rocketmq};

use super::services::Services;
use crate::model::facts::Fact;

/// What a broker has reported of an order. A consumer group is named after its service.
#[derive(Clone, Copy)]
pub(super) enum BrokerFact {
    Plain(Fact),
    Parked(&'static str),
    Replayed(&'static str),
}

pub(super) fn fact_in(event: &dyn Any) -> Option<BrokerFact> {
    if let Some(event) = event.downcast_ref() {
        match *event {
            rocketmq::Event::Checked { .. } => Some(BrokerFact::Plain(Fact::Checked)),
            rocketmq::Event::HalfDiscarded { .. } => Some(BrokerFact::Plain(Fact::Discarded)),
            rocketmq::Event::DeadLettered { group, .. } => Some(BrokerFact::Parked(group)),
            rocketmq::Event::DeadLetterReplayed { group } => Some(BrokerFact::Replayed(group)),
            _ => None,
        }
    } else if let Some(event) = event.downcast_ref() {
        match *event {
            queue::Event::DeadLettered { group, .. } => Some(BrokerFact::Parked(group)),
            queue::Event::DeadLetterReplayed { group } => Some(BrokerFact::Replayed(group)),
            _ => None,
        }
    } else {
        match *event.downcast_ref()? {
            kafka::Event::DeadLettered { group } => Some(BrokerFact::Parked(group)),
            kafka::Event::DeadLetterReplayed { group } => Some(BrokerFact::Replayed(group)),
            _ => None,
        }
    }
}

impl BrokerFact {
    /// A group's dead letters excuse only its own service's missing work, and the timeout service's none.
    pub fn for_order(self, services: &Services) -> Option<Fact> {
        match self {
            Self::Plain(fact) => Some(fact),
            Self::Parked(group) => services.find(group).map(Fact::Parked),
            Self::Replayed(group) => services.find(group).map(Fact::Replayed),
        }
    }
}

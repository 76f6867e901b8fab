//! Chooses the words for what the systems report, and which of their events are steps of the story.
//!
//! `tell` makes an event a step, and `note` folds it into the step that caused it. Both take a text
//! key.

mod database;
mod kafka;
mod pulsar;
mod queue;
mod rabbitmq;
mod redis;
mod rocketmq;
mod timers;

use std::any::Any;

pub use database::COMMIT_REPLY;
use halfwheel_sim::kernel::{Exception, KernelEvent};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::{Arg, EventBuilder};

static QUEUE_PRODUCTS: [queue::ProductKeys; 2] = [rabbitmq::QUEUE_KEYS, pulsar::QUEUE_KEYS];

/// The shop's [`halfwheel_sim::kernel::EventDescriber`].
pub fn describe(event: &dyn Any, entry: EventBuilder, scenario: &Scenario) {
    if let Some(event) = event.downcast_ref() {
        database::describe(*event, entry);
    } else if let Some(event) = event.downcast_ref() {
        rocketmq::describe(*event, entry);
    } else if let Some(event) = event.downcast_ref() {
        kafka::describe(event, entry, scenario);
    } else if let Some(event) = event.downcast_ref() {
        queue::describe(*event, entry);
    } else if let Some(event) = event.downcast_ref() {
        rabbitmq::describe(*event, entry);
    } else if let Some(event) = event.downcast_ref() {
        pulsar::describe(*event, entry);
    } else if let Some(event) = event.downcast_ref() {
        redis::describe(*event, entry);
    } else if let Some(event) = event.downcast_ref() {
        timers::describe(*event, entry);
    } else if let Some(event) = event.downcast_ref() {
        describe_kernel(event, entry);
    }
}

fn describe_kernel(event: &KernelEvent, entry: EventBuilder) {
    match *event {
        KernelEvent::PartitionHealed { other } => {
            entry.tell("partition.healed").with("other", other)
        }
        KernelEvent::StepThrew { step, exception } => {
            entry.note("step.threw").with("step", step).with("why", why(exception))
        }
    };
}

/// An exception as the reason in a sentence.
fn why(exception: impl Into<Option<Exception>>) -> Arg {
    Arg::Word(exception.into().map_or("", |exception| exception.0))
}

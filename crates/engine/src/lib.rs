//! A deterministic simulation of transactional and delayed messaging.
//!
//! A run is a pure function of its [`Scenario`]. The engine knows no browser, no wall clock and no human language.

pub mod acked;
pub mod cast;
mod clients;
pub mod collections;
pub mod database;
pub mod goal;
pub mod kafka;
pub mod kernel;
pub mod link;
pub mod promise;
pub mod pulsar;
pub mod rabbitmq;
pub mod redis;
pub mod report;
pub mod rocketmq;
mod run;
pub mod scenario;
pub mod search;
pub mod shop;
pub mod time;
pub mod timers;
pub mod trace;
pub mod view;

pub use report::Report;
pub use run::Run;
pub use scenario::Scenario;

use kernel::{Blueprint, Recorder, World};
use scenario::Part;
use scenario::common::{KIND, Kind};

/// Every part of the engine that brings names into the scenario language, one to a line.
#[rustfmt::skip]
pub static PARTS: &[&Part] = &[
    &scenario::common::PART,
    &shop::settings::PART,
    &shop::half_message::PART,
    &shop::two_writes::PART,
    &shop::outbox::PART,
    &shop::reconcile::PART,
    &shop::coordinated::PART,
    &rocketmq::settings::PART,
    &rocketmq::DELAYS_PART,
    &rabbitmq::PART,
    &pulsar::PART,
    &pulsar::tracker::PART,
    &shop::stock::PART,
    &shop::orders::PART,
    &shop::timeouts::settings::PART,
    &shop::release::PART,
    &shop::cost::PART,
    &redis::PART,
    &timers::settings::PART,
    &kafka::PART,
    &search::settings::PART,
    &scenario::fault::PART,
    &scenario::action::PART,
    &scenario::figure::PART,
    &scenario::variant::PART,
];

fn blueprint(scenario: &Scenario) -> Blueprint {
    match scenario.get(&KIND) {
        Kind::Timers => timers::blueprint(scenario),
        Kind::Kafka => kafka::blueprint(scenario),
        Kind::Shop => shop::blueprint(scenario),
    }
}

/// The world of a scenario at time 0. The scenario must have passed [`scenario::part::check`].
pub fn world(scenario: &Scenario) -> World {
    blueprint(scenario).build(scenario, false)
}

/// Runs a scenario without recording it.
pub fn report(scenario: &Scenario) -> Report {
    report_of(world(scenario))
}

/// Runs every periodic job at every tick, idle or not. Tests hold [`report`] to this.
pub fn report_of_every_tick(scenario: &Scenario) -> Report {
    report_of(blueprint(scenario).build(scenario, true))
}

fn report_of(mut world: World) -> Report {
    let ending = world.run(&mut Recorder::default());
    world.report(ending)
}

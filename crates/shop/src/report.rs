//! The outcome of a run, and its JSON form.

use halfwheel_sim::kernel::{Ending, Peek, Recorder, Timing, World};
use halfwheel_sim::promise::{Breach, Promise};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::Millis;
use halfwheel_spring::Mistake;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::assembly::{blueprint, timing, world};
use crate::checker::ShopChecker;
use crate::kafka_calls::KafkaChecker;
use crate::model::tables::OrderStatus;
use crate::{KafkaReport, OrderReport, TaskReport, promise, role, tasks};

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub ending: Ending,
    pub end_ms: Millis,
    pub details: Details,
    /// The broken promises in order of time, each with its order's label.
    pub broken: Vec<(Breach, Option<String>)>,
    pub unused_faults: Vec<usize>,
    /// What the reader's code did that ended the run as [`Ending::Refused`].
    pub refusal: Option<Mistake>,
}

/// The part of a report that depends on the kind of scenario.
#[derive(Clone, Debug, PartialEq)]
pub enum Details {
    Shop(Vec<OrderReport>),
    Timers(Vec<TaskReport>),
    Kafka(KafkaReport),
}

/// What became of a shop's orders. An order counts once in each figure, however many services failed it.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Totals {
    /// The orders that are stored.
    pub placed: usize,
    /// The orders that are not: declined, rolled back or never taken.
    pub refused: usize,
    /// The orders that break `no-loss`.
    pub lost: usize,
    /// The orders that break `no-duplicate`.
    pub deducted_twice: usize,
    /// The orders that wait for a person, in a dead-letter queue or the like.
    pub parked: usize,
}

/// Runs a scenario without recording it.
pub fn report(scenario: &Scenario) -> Report {
    run_to_end(world(scenario))
}

/// Like [`report`], but runs every periodic job at every tick, idle or not. Tests compare the two.
pub fn report_of_every_tick(scenario: &Scenario) -> Report {
    let timing = Timing { every_tick: true, ..timing(scenario) };
    run_to_end(blueprint(scenario).build(scenario, timing))
}

fn run_to_end(mut world: World) -> Report {
    let ending = world.run(&mut Recorder::default());
    Report::of(&world, ending)
}

impl Details {
    fn of(peek: &Peek) -> Self {
        if let Some(checker) = peek.checker::<ShopChecker>() {
            Self::Shop(checker.report(peek))
        } else if let Some(checker) = peek.checker::<KafkaChecker>() {
            Self::Kafka(checker.report(peek))
        } else {
            Self::Timers(tasks::report(peek))
        }
    }
}

impl Report {
    pub fn of(world: &World, ending: Ending) -> Self {
        let label = |breach: &Breach| breach.entity.map(|order| world.cast().entities.label(order));
        let of_guarantee = || {
            world
                .checker::<ShopChecker>()?
                .refusal(&world.inspect())
                .filter(|_| ending.is_finished())
        };
        let refusal = world.refusal().cloned().or_else(of_guarantee);
        Self {
            ending: if refusal.is_some() { Ending::Refused } else { ending },
            refusal,
            end_ms: world.now(),
            details: Details::of(&world.inspect()),
            broken: world.breaches().iter().map(|breach| (*breach, label(breach))).collect(),
            unused_faults: world.unused_faults(),
        }
    }

    pub fn breaks(&self, promise: Promise) -> bool {
        self.broken.iter().any(|(breach, _)| breach.promise == promise)
    }

    /// The report of each order. Empty unless the scenario is a shop.
    pub fn orders(&self) -> &[OrderReport] {
        if let Details::Shop(orders) = &self.details { orders } else { &[] }
    }

    pub fn totals(&self) -> Totals {
        let orders = self.orders();
        let breaking = |promise| {
            let breaches = self.broken.iter().filter(|(breach, _)| breach.promise == promise);
            let mut orders: Vec<_> = breaches.map(|(breach, _)| breach.entity).collect();
            orders.sort_unstable();
            orders.dedup();
            orders.len()
        };
        let refused =
            orders.iter().filter(|order| order.status == OrderStatus::Absent.name()).count();
        Totals {
            placed: orders.len() - refused,
            refused,
            lost: breaking(promise::NO_LOSS),
            deducted_twice: breaking(promise::NO_DUPLICATE),
            parked: orders.iter().filter(|order| order.is_parked).count(),
        }
    }

    /// The id of the `[[consumer]]` that broke a promise, unless that was the shop's own doing.
    pub fn consumer_of(&self, breach: &Breach) -> Option<&'static str> {
        Some(self.orders().first()?.effects[role::consumer_index(breach.service?)?].0)
    }

    /// The report of each task. Empty unless the scenario's kind is `timers`.
    pub fn tasks(&self) -> &[TaskReport] {
        if let Details::Timers(tasks) = &self.details { tasks } else { &[] }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a report has only string keys")
    }
}

#[derive(serde::Serialize)]
struct BrokenEntry<'a> {
    promise: &'static str,
    order: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    consumer: Option<&'static str>,
    at_ms: Millis,
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("format", &1)?;
        map.serialize_entry("finished", &self.ending.is_finished())?;
        map.serialize_entry("end_ms", &self.end_ms)?;
        match &self.details {
            Details::Shop(orders) => {
                map.serialize_entry("orders", orders)?;
                map.serialize_entry("totals", &self.totals())?;
            }
            Details::Timers(tasks) => map.serialize_entry("tasks", tasks)?,
            Details::Kafka(kafka) => kafka.add_to(&mut map)?,
        }
        let broken = self.broken.iter().map(|(breach, label)| BrokenEntry {
            promise: breach.promise.name(),
            order: label.as_deref(),
            consumer: self.consumer_of(breach),
            at_ms: breach.at,
        });
        map.serialize_entry("broken", &broken.collect::<Vec<_>>())?;
        map.serialize_entry("unused_faults", &self.unused_faults)?;
        map.end()
    }
}

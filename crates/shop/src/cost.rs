//! What a run costs, measured from outside while it runs.

use halfwheel_sim::kernel::{PointKind, Recorder};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::Millis;
use halfwheel_systems::database::Database;

use crate::{assembly, role};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// Messages between services and brokers. Calls to a store, heartbeats and pulls are left out.
    pub messages: usize,
    /// Rows written, each counted once for every commit that changes it. Indexes are left out.
    pub rows_written: usize,
    /// The longest time for which one database has a row locked.
    pub locked: Millis,
}

pub fn measure(scenario: &Scenario) -> Cost {
    let mut world = assembly::world(scenario);
    let mut recorder = Recorder::fault_points_only();
    let mut cost = Cost::default();
    let mut locked_since = [None; 2];
    loop {
        let before = world.clone();
        if world.step(&mut recorder).is_some() {
            break;
        }
        for (role, since) in [role::ORDERS_DB, role::STOCK_DB].into_iter().zip(&mut locked_since) {
            let [Some(old), Some(new)] =
                [&before, &world].map(|world| world.node::<Database>(role.first()))
            else {
                continue;
            };
            cost.rows_written += new.rows_changed_since(old);
            cost.locked = cost.locked.max(since.map_or(0, |since| world.now() - since));
            *since = new.locked_entities().next().map(|_| since.unwrap_or(world.now()));
        }
    }
    cost.messages = recorder
        .fault_points
        .iter()
        .flatten()
        .filter(|fault_point| fault_point.kind == PointKind::Send)
        .count();
    cost
}

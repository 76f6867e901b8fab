//! What a run costs, measured from outside while it runs.

use super::settings::is_shop;
use crate::cast::Role;
use crate::database::Database;
use crate::kernel::{Point, Recorder};
use crate::scenario::{Part, Scenario, Setting};
use crate::time::Millis;

/// Has the story end with the run's costs and each order's times.
pub static MEASURE: Setting<bool> = Setting::flag("measure").when(is_shop);

pub static PART: Part = Part { settings: &[&MEASURE.spec], ..Part::EMPTY };

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// Between services and brokers. Calls to a store, heartbeats and pulls are left out.
    pub messages: usize,
    /// Each row once for every commit that changes it. Indexes are left out.
    pub rows_written: usize,
    /// The longest time for which one database has a row locked.
    pub locked: Millis,
}

pub fn measure(scenario: &Scenario) -> Cost {
    let (mut world, mut recorder) = (crate::world(scenario), Recorder::openings_only());
    let (mut cost, mut locked_since) = (Cost::default(), [None; 2]);
    loop {
        let before = world.clone();
        if world.step(&mut recorder).is_some() {
            break;
        }
        for (role, since) in [Role::OrdersDb, Role::StockDb].into_iter().zip(&mut locked_since) {
            let [Some(old), Some(new)] = [&before, &world].map(|world| world.node::<Database>(role.first())) else {
                continue;
            };
            cost.rows_written += new.rows_changed_since(old);
            cost.locked = cost.locked.max(since.map_or(0, |since| world.now() - since));
            *since = new.locked_orders().next().map(|_| since.unwrap_or(world.now()));
        }
    }
    cost.messages = recorder.openings.iter().flatten().filter(|opening| opening.point == Point::Send).count();
    cost
}

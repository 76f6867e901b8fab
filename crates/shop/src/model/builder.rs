//! The shop under construction.

use halfwheel_sim::cast::Role;
use halfwheel_sim::kernel::Blueprint;
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::database::{PartialIndex, Table};

use crate::settings::consumer::Service;

/// A shop while its parts are being added.
pub struct Shop<'a> {
    pub scenario: &'a Scenario,
    pub blueprint: Blueprint,
    pub orders_tables: Vec<&'static Table>,
    pub orders_ordering: Option<PartialIndex>,
    /// The services that consume the order topic, the stock service first. None without a broker.
    pub services: Vec<Service>,
    pub stock_tables: Vec<&'static Table>,
    /// The tables of the reader's code, each with its database.
    pub own_tables: Vec<(Role, &'static Table)>,
}

impl Shop<'_> {
    /// All the tables of a database, given those that the built-in parts need there.
    pub fn with_own_tables(
        &self,
        database: Role,
        built_in: &[&'static Table],
    ) -> Vec<&'static Table> {
        let own =
            self.own_tables.iter().filter(|(home, _)| *home == database).map(|(_, table)| *table);
        let is_new = |table: &&Table| !built_in.iter().any(|known| std::ptr::eq(*known, *table));
        built_in.iter().copied().chain(own.filter(is_new)).collect()
    }
}

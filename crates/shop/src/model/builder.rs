//! The shop under construction.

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
}

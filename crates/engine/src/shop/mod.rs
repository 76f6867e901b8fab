//! The shop: one business, with parts to swap.
//!
//! A customer places an order. It must be stored, its stock deducted exactly once, and the order
//! cancelled if it stays unpaid.

pub mod brokers;
pub mod coordinated;
pub mod cost;
pub mod designs;
pub mod feed;
pub mod half_message;
mod history;
pub mod inputs;
pub mod judge;
pub mod local;
pub mod orders;
pub mod outbox;
mod outside;
pub mod reconcile;
pub mod release;
pub mod settings;
pub mod stock;
pub mod tables;
pub mod timeouts;
pub mod two_writes;
mod worklist;

pub use history::OrderReport;

use crate::Scenario;
use crate::cast::Role;
use crate::database::{Database, Ordering, Table};
use crate::kernel::Blueprint;
use settings::{PUBLISH, Publish};

/// A shop while its parts are being added.
pub struct Shop<'a> {
    pub scenario: &'a Scenario,
    pub blueprint: Blueprint,
    pub orders_tables: Vec<&'static Table>,
    pub orders_ordering: Option<Ordering>,
    pub stock_tables: Vec<&'static Table>,
}

pub(crate) fn blueprint(scenario: &Scenario) -> Blueprint {
    let roster = settings::roster(scenario);
    let mut blueprint = Blueprint::new(judge::ShopJudge::new(scenario, &roster));
    blueprint.cast.orders = roster;
    let stock_tables = vec![&tables::STOCK, &tables::STOCK_LOG];
    let mut shop =
        Shop { scenario, blueprint, orders_tables: vec![&tables::ORDERS], orders_ordering: None, stock_tables };

    designs::install(&mut shop);
    if settings::uses_broker(scenario) {
        stock::install(&mut shop);
        (brokers::product(scenario).install)(&mut shop);
    }
    timeouts::install(&mut shop);
    release::install(&mut shop);

    let Shop { mut blueprint, orders_tables, orders_ordering, stock_tables, .. } = shop;
    Database::install(&mut blueprint, Role::OrdersDb, &orders_tables, orders_ordering);
    if scenario.get(&PUBLISH) != Publish::None {
        Database::install(&mut blueprint, Role::StockDb, &stock_tables, None);
    }
    outside::install(scenario, &mut blueprint);
    blueprint
}

//! Builds the world of a scenario. A shop is made of three independent choices: `publish`, `broker`
//! and `delay`. Each delay brings its own store, so no code is needed for each pairing of a delay
//! and a broker.

use std::sync::Arc;

use halfwheel_sim::kernel::{Blueprint, Timing, World};
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::database::{Database, DatabaseConfig, ReplicaConfig};

use crate::checker::ShopChecker;
use crate::java::Runtime;
use crate::model::{Shop, tables};
use crate::orders::kafka_transaction;
use crate::settings::common::{KIND, Kind, LATENCY, SETTLE, UNTIL};
use crate::settings::consumer::Service;
use crate::settings::outbox::tails_log;
use crate::settings::shop::{Publish, design, has_stock, roster, uses_broker};
use crate::settings::{consumer, database};
use crate::{
    beans, brokers, coordinated, half_message, kafka_calls, narration, orders, outbox, outside,
    reconcile, role, stock, tasks, timeouts, vocabulary,
};

/// The world of a scenario at time 0. The scenario must have passed
/// [`crate::settings::part::check`].
pub fn world(scenario: &Scenario) -> World {
    blueprint(scenario).build(scenario, timing(scenario))
}

pub(crate) fn timing(scenario: &Scenario) -> Timing {
    Timing {
        latency: scenario.get(&LATENCY),
        until: scenario.get(&UNTIL),
        settle: scenario.get(&SETTLE),
        every_tick: false,
    }
}

pub(crate) fn blueprint(scenario: &Scenario) -> Blueprint {
    let mut blueprint = match scenario.get(&KIND) {
        Kind::Timers => tasks::blueprint(scenario),
        Kind::Kafka => kafka_calls::blueprint(scenario),
        Kind::Shop => shop_blueprint(scenario),
    };
    blueprint.cast.steps = &vocabulary::STEPS;
    blueprint.describe = narration::describe;
    blueprint
}

fn shop_blueprint(scenario: &Scenario) -> Blueprint {
    let roster = roster(scenario);
    let mut blueprint = role::blueprint(ShopChecker::new(scenario, &roster));
    blueprint.cast.entities = roster;
    for Service { role, name, settings } in consumer::further_services(scenario) {
        blueprint.cast.declare_role(name);
        blueprint.cast.declare_role(format!("{name}-db"));
        blueprint.configure(role, settings);
    }
    let runtime = Runtime::new(scenario, beans::NATIVES);
    blueprint.cast.line_roles = runtime.own_entries().filter_map(|(_, service)| service).collect();
    let own_tables = runtime.tables.iter().map(|own| (own.database.role, own.table)).collect();
    blueprint.program = Some(Arc::new(runtime));
    let mut shop = Shop {
        own_tables,
        scenario,
        blueprint,
        orders_tables: vec![&tables::ORDERS],
        orders_ordering: None,
        services: if uses_broker(scenario) { consumer::services(scenario) } else { Vec::new() },
        stock_tables: vec![&tables::STOCK, &tables::STOCK_LOG],
    };
    outside::install(&mut shop);
    install_design(&mut shop);
    reconcile::install(&mut shop);
    if uses_broker(scenario) {
        stock::install(&mut shop);
        (brokers::product(scenario).install)(&mut shop);
    }
    stock::install_redis(&mut shop);
    timeouts::install(&mut shop);

    let orders_tables = shop.with_own_tables(role::ORDERS_DB, &shop.orders_tables);
    let stock_tables = shop.with_own_tables(role::STOCK_DB, &shop.stock_tables);
    let Shop { mut blueprint, orders_ordering, .. } = shop;
    let plain =
        DatabaseConfig { product: database::product(scenario), ..DatabaseConfig::default() };
    let replica = database::replica_lag(scenario)
        .map(|lag| ReplicaConfig { role: role::ORDERS_REPLICA, lag });
    let config = DatabaseConfig {
        partial_index: orders_ordering,
        keeps_log: tails_log(scenario),
        replica,
        ..plain
    };
    Database::install(&mut blueprint, role::ORDERS_DB, &orders_tables, config);
    if has_stock(scenario) {
        Database::install(&mut blueprint, role::STOCK_DB, &stock_tables, plain);
    }
    outside::install_requests(scenario, &mut blueprint);
    blueprint
}

/// Adds the order service, and whatever else the value of `publish` needs, except a broker and its
/// consumers.
fn install_design(shop: &mut Shop) {
    match design(shop.scenario) {
        Publish::HalfMessage => half_message::install(shop),
        Publish::KafkaTransaction => kafka_transaction::install(shop),
        Publish::SendThenWrite
        | Publish::WriteThenSend
        | Publish::SendInsideTransaction
        | Publish::None => orders::install(shop),
        Publish::Outbox => outbox::install(shop),
        Publish::TwoPhaseCommit | Publish::Tcc | Publish::Saga => coordinated::install(shop),
    }
}

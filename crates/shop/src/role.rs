//! The roles that the built-in scenarios declare. At one instant, nodes act in this order.

use halfwheel_sim::cast::{NodeId, Role, instance_name};
use halfwheel_sim::kernel::{Blueprint, Checker};

pub const ORDERS: Role = Role::at(0);
pub const ORDERS_DB: Role = Role::at(1);
pub const BROKER: Role = Role::at(2);
pub const BROKER_SLAVE: Role = Role::at(3);
pub const STOCK: Role = Role::at(4);
pub const STOCK_DB: Role = Role::at(5);
pub const REDIS: Role = Role::at(6);
pub const RELAY: Role = Role::at(7);
pub const COORDINATOR: Role = Role::at(8);
pub const TIMEOUTS: Role = Role::at(9);
pub const DELAY_STORE: Role = Role::at(10);
pub const RECONCILER: Role = Role::at(11);
/// Another service in the order service's producer group.
pub const STRANGER: Role = Role::at(12);
pub const STRANGER_DB: Role = Role::at(13);
/// A client in a Kafka scenario.
pub const PRODUCER: Role = Role::at(14);
pub const PROCESSOR: Role = Role::at(15);
pub const PARTITION: Role = Role::at(16);
/// The bare wheel or heap of a timers scenario.
pub const TIMER: Role = Role::at(17);

pub const ORDERS_REPLICA: Role = Role::at(18);

/// How many `[[consumer]]` services a shop may have.
pub const MAX_CONSUMERS: usize = 4;

/// What scenarios call each role, in the order above.
pub const NAMES: [&str; 19] = [
    "orders",
    "orders-db",
    "broker",
    "broker-slave",
    "stock",
    "stock-db",
    "redis",
    "relay",
    "coordinator",
    "timeouts",
    "delay-store",
    "reconciler",
    "stranger",
    "stranger-db",
    "producer",
    "processor",
    "partition",
    "timer",
    "orders-replica",
];

/// The role of the `[[consumer]]` at this index. The scenario names it.
pub const fn consumer(index: usize) -> Role {
    Role::at((NAMES.len() + 2 * index) as u8)
}

/// The index in `[[consumer]]` of the service that has this role, or whose database has.
pub fn consumer_index(role: Role) -> Option<usize> {
    let offset = role.position().checked_sub(NAMES.len()).filter(|_| role != Role::OUTSIDE)?;
    Some(offset / 2)
}

/// The database of the stock service or of a `[[consumer]]`. It is declared right after its service.
pub fn database_of(service: Role) -> NodeId {
    Role::at(service.position() as u8 + 1).first()
}

/// The name of one of the roles above.
pub fn name(role: Role) -> &'static str {
    NAMES[role.position()]
}

/// `orders`, `orders-2`, …
pub fn default_name(node: NodeId) -> String {
    instance_name(name(node.role), node.instance)
}

/// An empty blueprint in which these roles are declared.
pub(crate) fn blueprint<C: Checker + Clone>(checker: C) -> Blueprint {
    let mut blueprint = Blueprint::new(checker);
    for name in NAMES {
        blueprint.cast.declare_role(name);
    }
    blueprint
}

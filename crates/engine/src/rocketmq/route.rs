//! What the name server would tell a client: which node is the master, and which to read from.

use super::settings::{REPLICATION, Replication, is_used};
use crate::Scenario;
use crate::cast::{NodeId, Role};
use crate::kernel::Ctx;
use crate::scenario::action::{self, ACTIONS};
use crate::shop::settings::{BROKER, uses_broker};
use crate::time::Millis;

pub(super) const SLAVE: NodeId = Role::BrokerSlave.first();
pub(super) const FAIL_OVER: &str = "fail-over";

/// There is one slave. It follows the shop's broker if that is RocketMQ, and otherwise the delay store.
pub(super) fn has_slave(broker: Role, scenario: &Scenario) -> bool {
    scenario.get(&REPLICATION) != Replication::None
        && is_used(scenario)
        && (broker == Role::Broker) == (uses_broker(scenario) && scenario.get(&BROKER).is_rocketmq())
}

/// A fail-over changes the configuration, so it holds even for a node that was down at the time.
pub(super) fn master_at(broker: Role, scenario: &Scenario, now: Millis) -> NodeId {
    let fails_over =
        |entry| scenario.get_in(entry, &action::AT) <= now && scenario.get_in(entry, &action::DO) == FAIL_OVER;
    if has_slave(broker, scenario) && scenario.entries(&ACTIONS).iter().any(fails_over) {
        SLAVE
    } else {
        broker.first()
    }
}

pub(super) fn master(broker: Role, ctx: &Ctx) -> NodeId {
    master_at(broker, ctx.scenario(), ctx.now())
}

/// Consumers fall back on the slave by themselves. Producers cannot, since a slave takes no writes.
pub(super) fn source(broker: Role, scenario: &Scenario, now: Millis, is_down: &dyn Fn(NodeId) -> bool) -> NodeId {
    let master = master_at(broker, scenario, now);
    if has_slave(broker, scenario) && is_down(master) && !is_down(SLAVE) { SLAVE } else { master }
}

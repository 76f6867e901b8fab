//! The route that the name server gives a client: which node is the master, and which to read from.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::time::{Millis, SECOND};

/// The name server drops a broker whose connection closes at once, and a silent one after this long.
const BROKER_EXPIRES: Millis = 120 * SECOND;

/// When the name server drops a broker, if that is down.
pub(super) fn unlisted_at(is_down: bool, powered_off_at: Option<Millis>) -> Option<Millis> {
    is_down.then(|| powered_off_at.map_or(0, |at| at + BROKER_EXPIRES))
}

/// A master and at most one slave.
#[derive(Clone, Copy, Hash)]
pub struct Cluster {
    /// The node that is the master at first.
    pub master: NodeId,
    pub slave: Option<NodeId>,
    /// When an operator promotes the slave. That changes the configuration, so it holds even for a
    /// node that was down at the time.
    pub fails_over_at: Option<Millis>,
    /// 4.x always serves a pull at the slave. 5.x refuses it unless `slaveReadEnable` is on.
    pub is_slave_readable: bool,
}

impl Cluster {
    pub fn single(master: NodeId) -> Self {
        Self { master, slave: None, fails_over_at: None, is_slave_readable: false }
    }

    pub fn master_at(self, now: Millis) -> NodeId {
        let has_failed_over = self.fails_over_at.is_some_and(|at| at <= now);
        self.slave.filter(|_| has_failed_over).unwrap_or(self.master)
    }

    /// Whether this node was set up as the slave, promoted since or not.
    pub(super) fn is_slave(self, node: NodeId) -> bool {
        self.slave == Some(node)
    }

    /// The node that this one replicates to.
    pub(super) fn slave_of(self, node: NodeId) -> Option<NodeId> {
        self.slave.filter(|_| node == self.master)
    }

    /// The node that consumers pull from. They fall back on a readable slave by themselves. Producers
    /// cannot, since a slave takes no writes.
    pub(super) fn pull_source(
        self,
        now: Millis,
        unlisted_at: &dyn Fn(NodeId) -> Option<Millis>,
    ) -> NodeId {
        let is_down = |node| unlisted_at(node).is_some_and(|at| at <= now);
        let master = self.master_at(now);
        self.slave
            .filter(|slave| self.is_slave_readable && is_down(master) && !is_down(*slave))
            .unwrap_or(master)
    }
}

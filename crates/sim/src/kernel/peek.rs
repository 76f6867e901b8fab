//! A read-only look at a world, for what is not part of any protocol: parking idle jobs, drawing
//! and checking promises.

use std::any::Any;

use super::World;
use crate::cast::{Cast, NodeId};
use crate::scenario::{FromValue, Scenario, Setting};
use crate::time::Millis;
use crate::trace::NodeStatus;
use crate::view::Body;

pub struct Peek<'a> {
    pub(super) world: &'a World,
    pub me: NodeId,
    /// The instant that is being looked at, in true time.
    pub now: Millis,
}

impl<'a> Peek<'a> {
    /// The settings that are in force for this node.
    pub fn scenario(&self) -> &'a Scenario {
        self.world.machine.plan.scenario_of(self.me.role)
    }

    pub fn cast(&self) -> &'a Cast {
        self.world.cast()
    }

    pub fn get<T: FromValue>(&self, setting: &Setting<T>) -> T {
        self.scenario().get(setting)
    }

    /// What this node's wall clock reads.
    pub fn wall(&self) -> i64 {
        self.now as i64 + self.world.machine.host(self.me).clock_ahead
    }

    /// The true time at which this node's wall clock will read `wall`.
    pub fn when_wall_reads(&self, wall: i64) -> Millis {
        (self.now as i64 + wall - self.wall()).max(0) as Millis
    }

    /// If `settle` has cut the run off in the middle of an endless retry, the instant after which
    /// work is taken to belong to a round of that retry: halfway through the wait.
    pub fn retrying_since(&self) -> Option<Millis> {
        let settles_at = self.world.settles_at();
        let is_cut_off = self.world.now() >= settles_at && self.world.next_at().is_some();
        is_cut_off.then(|| settles_at - self.world.machine.plan.timing.settle / 2)
    }

    pub fn status(&self, node: NodeId) -> NodeStatus {
        self.world.machine.host(node).status()
    }

    /// See [`super::Ctx::primary`].
    pub fn primary(&self, node: NodeId) -> NodeId {
        self.world.machine.primary(node)
    }

    /// See [`super::Ctx::powered_off_at`].
    pub fn powered_off_at(&self, node: NodeId) -> Option<Millis> {
        self.world.machine.host(node).powered_off_at
    }

    /// The state of any node, if it is in the cast and is a `T`.
    pub fn node<T: Any>(&self, node: NodeId) -> Option<&'a T> {
        (self.world.nodes[self.world.machine.plan.position(node)?].get() as &dyn Any).downcast_ref()
    }

    /// The checker, if it is a `T`.
    pub fn checker<T: Any>(&self) -> Option<&'a T> {
        (self.world.machine.checker.get() as &dyn Any).downcast_ref()
    }

    /// A node, but only while a message from this node would reach it.
    pub fn reachable<T: Any>(&self, node: NodeId) -> Option<&'a T> {
        self.node(node).filter(|_| {
            self.status(node) != NodeStatus::Down
                && !self.world.machine.is_partitioned(self.me, node)
        })
    }

    /// The wait for the next tick of one of this node's jobs, parked or not. None while the node is
    /// down.
    pub fn countdown(&self, job: &str) -> Option<Body> {
        let machine = &self.world.machine;
        let periodic = machine.periodics.iter().find(|periodic| periodic.is(self.me, job))?;
        Some(Body::Countdown {
            ends_at: periodic.next_tick(self.now, machine.reached),
            span: periodic.period(),
        })
    }

    /// How often one of this node's jobs has come round since it was started, the empty ticks
    /// included.
    pub fn ticks(&self, job: &str) -> u64 {
        let periodic =
            self.world.machine.periodics.iter().find(|periodic| periodic.is(self.me, job));
        periodic.map_or(0, |periodic| periodic.ticks_until(self.now))
    }
}

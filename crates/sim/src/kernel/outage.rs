//! Applies and ends the faults of nodes and links: crashes, pauses, partitions and clock jumps.

use super::agenda::{Phase, Task};
use super::fault::InjectedFault;
use super::machine::{Host, role_bit};
use super::{Ctx, KernelEvent, Loss, PeerChange};
use crate::cast::{NodeId, Role};
use crate::scenario::fault::FaultKind;
use crate::trace::{EventDetail, NodeStatus};

/// Each of these methods acts on `self.me`.
impl Ctx<'_> {
    /// Applies a fault, and returns what the node itself must now forget, if anything.
    pub(super) fn apply_fault(&mut self, fault: &InjectedFault) -> Option<Loss> {
        self.record_fault(fault);
        self.entity = None;
        self.machine.touched = u64::MAX;
        let (recovery, loss) = match (fault.effect.kind, fault.other) {
            (FaultKind::Clock, _) => {
                self.machine.host_mut(self.me).clock_ahead += fault.effect.by;
                self.schedule(0, Phase::Fault, self.me, Task::ClockJumped(fault.effect.by));
                return None;
            }
            (_, Some(other)) => (self.partition(other), None),
            (FaultKind::Pause, _) => (self.pause()?, None),
            (FaultKind::PowerLoss, _) => (self.crash(true), Some(Loss::Power)),
            (FaultKind::DiskLoss, _) => (self.crash(true), Some(Loss::Disk)),
            _ => (self.crash(false), Some(Loss::Memory)),
        };
        *self.machine.host_mut(self.me).is_off_on_purpose = fault.index.is_none();
        let failover = self.machine.plan.cast.failover(self.me).filter(|_| fault.other.is_none());
        if let Some(lasts) = fault.effect.lasts.into_iter().chain(failover).min() {
            self.schedule(lasts, Phase::Fault, self.me, recovery);
        }
        loss
    }

    fn crash(&mut self, loses_power: bool) -> Task {
        let me = self.me;
        let now = self.now();
        self.machine.agenda.extract(&|slot, task| slot.node == me && task.dies_with_node());
        self.machine.periodics.retain(|periodic| periodic.node != me);
        let host = self.machine.host_mut(me);
        let fresh = Host {
            crashes: host.crashes + 1,
            clock_ahead: host.clock_ahead,
            inbound: host.inbound,
            is_primary: host.is_primary,
            // After a crash of no length, a new routine must not get the replies of a lost one.
            last_started: host.last_started,
            powered_off_at: host.powered_off_at.or(loses_power.then_some(now)),
            ..Host::default()
        };
        let lost = std::mem::replace(host, fresh);
        self.close_connections(&lost, loses_power);
        self.lose_requests(me, &|client| client != me);
        for peer in self.peers() {
            self.break_connections(peer, me);
            self.notify(peer, me, self.change_of_dead(me, peer));
        }
        if lost.crashes == 0 {
            self.record(EventDetail::Status(NodeStatus::Down), false);
        }
        Task::Restart
    }

    /// Ends one crash, and returns whether the node is now up.
    pub(super) fn restart(&mut self) -> bool {
        self.machine.touched = u64::MAX;
        let host = self.machine.host_mut(self.me);
        host.crashes -= 1;
        let is_up = host.crashes == 0;
        let is_recovery = !*host.is_off_on_purpose;
        if is_up {
            self.record(EventDetail::Status(NodeStatus::Up), is_recovery);
            let was_unpowered = self.machine.host_mut(self.me).powered_off_at.take().is_some();
            let me = self.me;
            for peer in self.peers() {
                self.reconnect(peer, &|server| server == me);
                // The host resets the connections that it no longer knows.
                if was_unpowered && peer.role != Role::OUTSIDE {
                    self.notify(peer, me, PeerChange::Closed);
                }
            }
        }
        is_up
    }

    fn pause(&mut self) -> Option<Task> {
        let me = self.me;
        let reached = self.machine.reached;
        let host = self.machine.host_mut(me);
        if host.status() == NodeStatus::Down {
            return None;
        }
        host.pauses += 1;
        if host.pauses == 1 {
            for job in self.machine.periodics.iter_mut().filter(|job| job.node == me) {
                job.pause(reached);
            }
            for peer in self.peers() {
                self.notify(peer, me, PeerChange::Silent);
            }
            self.record(EventDetail::Status(NodeStatus::Paused), false);
        }
        Some(Task::Unpause)
    }

    pub(super) fn unpause(&mut self) {
        let me = self.me;
        let now = self.now();
        self.machine.touched = u64::MAX;
        let host = self.machine.host_mut(me);
        host.pauses -= 1;
        if host.pauses > 0 {
            return;
        }
        for pending in std::mem::take(&mut host.backlog) {
            self.machine.agenda.add(now, Phase::Message, me, pending);
        }
        for job in self.machine.periodics.iter_mut().filter(|job| job.node == me) {
            job.unpause(now);
        }
        self.record(EventDetail::Status(NodeStatus::Up), true);
    }

    fn partition(&mut self, other: NodeId) -> Task {
        for (one, far_side) in [(self.me, other), (other, self.me)] {
            self.lose_requests(far_side, &|client| client == one);
            self.break_connections(one, far_side);
            self.notify(one, far_side, PeerChange::Silent);
        }
        self.machine.partitions.push((self.me, other));
        Task::Heal(other)
    }

    pub(super) fn heal(&mut self, other: NodeId) {
        self.machine.touched = u64::MAX;
        if let Some(index) =
            self.machine.partitions.iter().position(|&pair| pair == (self.me, other))
        {
            self.machine.partitions.remove(index);
        }
        self.emit(&KernelEvent::PartitionHealed { other });
    }

    pub(super) fn peers(&self) -> Vec<NodeId> {
        self.cast().nodes.iter().map(|member| member.id).filter(|&node| node != self.me).collect()
    }

    /// A message that outlives its sender must not leave the receiver believing that the sender is
    /// there.
    pub(super) fn repeat_peer_change(&mut self, sender: NodeId) {
        match self.machine.host(sender).status() {
            NodeStatus::Down => self.notify(self.me, sender, self.change_of_dead(sender, self.me)),
            NodeStatus::Paused => self.notify(self.me, sender, PeerChange::Silent),
            NodeStatus::Up => {}
        }
    }

    /// What a watcher sees of a node that is down. No fault deceives the outside world.
    fn change_of_dead(&self, node: NodeId, watcher: NodeId) -> PeerChange {
        if self.machine.host(node).powered_off_at.is_some() && watcher.role != Role::OUTSIDE {
            PeerChange::Silent
        } else {
            PeerChange::Closed
        }
    }

    fn notify(&mut self, watcher: NodeId, subject: NodeId, change: PeerChange) {
        if self.machine.host(watcher).watches & role_bit(subject.role) != 0
            && !self.machine.is_partitioned(watcher, subject)
        {
            self.schedule(0, Phase::Fault, watcher, Task::Peer(subject, change));
        }
    }
}

//! Applies and ends the faults of nodes and links: crashes, pauses, partitions and clock jumps.

use std::sync::Arc;

use super::agenda::{Pending, Phase, Task};
use super::envelope::Transport;
use super::fault::InjectedFault;
use super::machine::{Host, role_bit};
use super::routine::WaitId;
use super::{Ctx, Exception, KernelEvent, Loss, PeerChange};
use crate::cast::NodeId;
use crate::scenario::fault::FaultKind;
use crate::trace::{EventDetail, Fate, LostTo, NodeStatus};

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
            (FaultKind::PowerLoss, _) => (self.crash(), Some(Loss::Power)),
            (FaultKind::DiskLoss, _) => (self.crash(), Some(Loss::Disk)),
            _ => (self.crash(), Some(Loss::Memory)),
        };
        *self.machine.host_mut(self.me).is_off_on_purpose = fault.index.is_none();
        if let Some(lasts) = fault.effect.lasts {
            self.schedule(lasts, Phase::Fault, self.me, recovery);
        }
        loss
    }

    fn crash(&mut self) -> Task {
        let me = self.me;
        self.machine.agenda.extract(&|slot, task| slot.node == me && task.dies_with_node());
        self.machine.periodics.retain(|periodic| periodic.node != me);
        let host = self.machine.host_mut(me);
        let fresh = Host {
            crashes: host.crashes + 1,
            clock_ahead: host.clock_ahead,
            inbound: host.inbound,
            ..Host::default()
        };
        let lost = std::mem::replace(host, fresh);
        // The close of a connection travels behind whatever was sent on it, so a commit in flight
        // still arrives.
        for (id, activation) in lost.activations.iter() {
            let Some(activation) = activation else { continue };
            let calling = activation.calling.filter(|store| Some(*store) != activation.session);
            for store in [activation.session, calling].into_iter().flatten() {
                self.schedule(
                    self.machine.plan.timing.latency,
                    Phase::Message,
                    store,
                    Task::Hangup(*id),
                );
            }
        }
        for peer in self.peers() {
            self.break_connections(peer, me);
            self.notify(peer, me, PeerChange::Closed);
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
            for client in self.peers() {
                self.reconnect(client);
            }
        }
        is_up
    }

    fn reconnect(&mut self, client: NodeId) {
        let waiting =
            self.machine.host(client).activations.iter().filter_map(|(id, activation)| {
                let activation = activation
                    .as_ref()
                    .filter(|activation| activation.reconnecting == Some(self.me))?;
                Some(WaitId { activation: *id, number: activation.waits })
            });
        for call in waiting.collect::<Vec<_>>() {
            self.schedule(
                0,
                Phase::Message,
                client,
                Task::Resume(call, Some(Exception::DISCONNECTED)),
            );
        }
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

    /// Breaks the connections that `client`'s routines have to `store`: calls fail, and
    /// transactions roll back.
    fn break_connections(&mut self, client: NodeId, store: NodeId) {
        let requests = self.machine.agenda.extract(&|_, task| {
            let Task::Deliver(sent) = task else { return false };
            sent.transport == Transport::Connection && sent.from == client && sent.to == store
        });
        let cause = self.cause;
        let lost_to = if self.machine.host(store).status() == NodeStatus::Down {
            LostTo::ReceiverDown
        } else {
            LostTo::Partition
        };
        for Pending { task, cause: sent, .. } in requests {
            let Task::Deliver(request) = task else { continue };
            self.cause = *sent;
            self.count_inbound(&request, -1);
            self.set_fate(&request, Fate::Lost(lost_to));
        }
        self.cause = cause;

        let mut activations = std::mem::take(&mut self.machine.host_mut(client).activations);
        let ids: Vec<_> = activations.iter().map(|(id, _)| *id).collect();
        for (id, activation) in ids.into_iter().zip(activations.values_mut()) {
            let Some(activation) = activation else { continue };
            let calling = activation.calling == Some(store);
            let holding = activation.session == Some(store);
            if calling {
                let failure = Task::Resume(
                    WaitId { activation: id, number: activation.waits },
                    Some(Exception::DISCONNECTED),
                );
                self.schedule(self.machine.plan.timing.latency, Phase::Message, client, failure);
            }
            if holding {
                Arc::make_mut(activation).session_broken = true;
            }
            if calling || holding {
                self.schedule(0, Phase::Fault, store, Task::Hangup(id));
            }
        }
        self.machine.host_mut(client).activations = activations;
    }

    fn peers(&self) -> Vec<NodeId> {
        self.cast().nodes.iter().map(|member| member.id).filter(|&node| node != self.me).collect()
    }

    /// A message that outlives its sender must not leave the receiver believing that the sender is
    /// there.
    pub(super) fn repeat_peer_change(&mut self, sender: NodeId) {
        match self.machine.host(sender).status() {
            NodeStatus::Down => self.notify(self.me, sender, PeerChange::Closed),
            NodeStatus::Paused => self.notify(self.me, sender, PeerChange::Silent),
            NodeStatus::Up => {}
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

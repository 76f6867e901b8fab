//! What becomes of calls and open transactions when one end of a connection fails, and when the
//! server is back or replaced.

use std::sync::Arc;

use super::agenda::{Pending, Phase, Task};
use super::envelope::Transport;
use super::machine::Host;
use super::routine::{Activation, WaitId};
use super::{Ctx, Exception};
use crate::cast::NodeId;
use crate::time::{HOUR, MINUTE, Millis};
use crate::trace::{Fate, LostTo, NodeStatus};

/// Linux's `tcp_keepalive_time`: how long a server keeps an idle connection to a host that is gone.
const KEEPALIVE: Millis = 2 * HOUR;
/// About how long Linux retransmits to a host that is gone, by `tcp_retries2`.
const RETRANSMITS_FOR: Millis = 15 * MINUTE;

impl Ctx<'_> {
    /// Makes this node the primary of its role. Calls that wait on any node of the role throw
    /// [`Exception::DISCONNECTED`], so that their clients come here.
    pub fn become_primary(&mut self) {
        let me = self.me;
        let before = self.primary(me);
        self.machine.host_mut(before).is_primary = false;
        self.machine.host_mut(me).is_primary = true;
        for client in self.peers() {
            self.reconnect(client, &|server| server.role == me.role);
        }
    }

    /// Ends the waits of a client's routines for the servers that are now worth another try.
    pub(super) fn reconnect(&mut self, client: NodeId, is_back: &dyn Fn(NodeId) -> bool) {
        let waiting =
            self.machine.host(client).activations.iter().filter_map(|(id, activation)| {
                let activation = activation.as_ref()?;
                let server = activation.reconnecting.or(activation.calling)?;
                is_back(server).then_some(WaitId { activation: *id, number: activation.waits })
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

    /// Tells the stores that this node's routines have gone. The close of a connection travels behind
    /// whatever was sent on it, so a commit in flight still arrives. A host without power sends no
    /// close, so its transactions stay open until the store's keepalive.
    pub(super) fn close_connections(&mut self, lost: &Host, is_silent: bool) {
        let delay = if is_silent { KEEPALIVE } else { self.latency() };
        for (id, activation) in lost.activations.iter() {
            let Some(activation) = activation else { continue };
            let calling =
                activation.calling.filter(|store| !is_silent && Some(*store) != activation.session);
            for store in [activation.session, calling].into_iter().flatten() {
                self.schedule(delay, Phase::Message, store, Task::Hangup(*id));
                if is_silent {
                    // A host that loses power at every retry must not put off the end each time.
                    self.expect_attempt("keepalive", 0, self.now() + delay);
                }
            }
        }
    }

    /// Leaves a call to a host without power waiting until that host is back, or TCP gives up.
    pub(super) fn wait_for_power(&mut self, call: WaitId, store: NodeId) {
        let client = call.activation.node;
        let has_timeout = |activation: &Activation| activation.wake_up.is_some();
        let Some(Some(activation)) = self.machine.host(client).activations.get(&call.activation)
        else {
            return;
        };
        if activation.waits != call.number
            || activation.calling != Some(store)
            || has_timeout(activation)
        {
            return;
        }
        let failure = Task::Resume(call, Some(Exception::DISCONNECTED));
        let slot = self.schedule(RETRANSMITS_FOR, Phase::Periodic, client, failure);
        if let Some(Some(activation)) =
            self.machine.host_mut(client).activations.get_mut(&call.activation)
        {
            *Arc::make_mut(activation).wake_up = Some(slot);
        }
    }

    /// Breaks the connections that `client`'s routines have to `store`: calls fail, and transactions
    /// roll back.
    pub(super) fn break_connections(&mut self, client: NodeId, store: NodeId) {
        let is_silent = self.machine.host(store).powered_off_at.is_some();
        let mut broken = Vec::new();
        for activation in self.machine.host_mut(client).activations.values_mut().flatten() {
            if activation.session == Some(store) {
                Arc::make_mut(activation).session_broken = true;
            }
        }
        for (id, activation) in self.machine.host(client).activations.iter() {
            let Some(activation) = activation else { continue };
            let is_calling = activation.calling == Some(store);
            if is_calling || activation.session == Some(store) {
                broken.push((WaitId { activation: *id, number: activation.waits }, is_calling));
            }
        }
        for (call, is_calling) in broken {
            if is_calling && is_silent {
                self.wait_for_power(call, store);
            } else if is_calling {
                self.schedule(
                    self.latency(),
                    Phase::Message,
                    client,
                    Task::Resume(call, Some(Exception::DISCONNECTED)),
                );
            }
            self.schedule(0, Phase::Fault, store, Task::Hangup(call.activation));
        }
    }

    /// Loses the requests on their way to `store` from the clients that `is_cut_off` picks.
    pub(super) fn lose_requests(&mut self, store: NodeId, is_cut_off: &dyn Fn(NodeId) -> bool) {
        let requests = self.machine.agenda.extract(&|_, task| {
            let Task::Deliver(sent) = task else { return false };
            sent.transport == Transport::Connection && sent.to == store && is_cut_off(sent.from)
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
    }
}

//! Carries messages, and lets faults drop, delay and duplicate them.

use super::agenda::{Phase, Task};
use super::envelope::Transport;
use super::machine::role_bit;
use super::{Ctx, Envelope, Exception, FaultPoint, PointKind};
use crate::scenario::fault::FaultKind;
use crate::time::Millis;
use crate::trace::{
    EventBuilder, EventDetail, EventNumber, Fate, FaultPointId, LostTo, NodeStatus,
};

impl Ctx<'_> {
    /// Sends a message. It is a detail of the story unless it is made a beat.
    pub fn send(&mut self, mut envelope: Envelope) -> EventBuilder<'_> {
        envelope.from = self.me;
        match envelope.entity() {
            Some(entity) => {
                self.about(entity);
            }
            None => envelope.entities = self.entity.into(),
        }
        let (fault_point, faults) = if envelope.transport == Transport::Network {
            let (id, faults) = self.reach_fault_point(FaultPoint {
                kind: PointKind::Send,
                name: envelope.name,
                aliases: &[],
                node: self.me,
                to: Some(envelope.to),
                entities: envelope.entities.clone(),
                at: self.now(),
            });
            (Some(id), faults)
        } else {
            (None, Vec::new())
        };
        let sent = self.record_send(&envelope, fault_point);
        let of_kind = |kind| faults.iter().filter(move |fault| fault.effect.kind == kind);
        for fault in &faults {
            self.cause = sent;
            self.record_fault(fault);
        }
        self.cause = sent;

        if of_kind(FaultKind::Drop).next().is_some() {
            self.lose(envelope, LostTo::Drop, 0);
        } else if self.is_blocked(&envelope) {
            self.lose(envelope, LostTo::Partition, 0);
        } else {
            let delay: Millis =
                of_kind(FaultKind::Delay).map(|fault| fault.effect.by as Millis).sum();
            let travel = self.latency_of(&envelope) + delay;
            let copies: Vec<_> = of_kind(FaultKind::Duplicate)
                .map(|fault| (fault.effect.by, envelope.clone()))
                .collect();
            self.dispatch(envelope, travel);
            for (by, copy) in copies {
                self.cause = sent;
                self.record_send(&copy, None);
                self.dispatch(
                    Envelope {
                        noticed_after: None,
                        connection_attempts: 0,
                        is_repeat: true,
                        ..copy
                    },
                    travel + by as Millis,
                );
            }
            self.cause = sent;
        }
        self.last_sent = sent;
        self.recorder.builder(sent)
    }

    fn record_send(
        &mut self,
        envelope: &Envelope,
        fault_point: Option<FaultPointId>,
    ) -> Option<EventNumber> {
        if envelope.transport == Transport::Feed {
            return None;
        }
        self.record(
            EventDetail::Message {
                name: envelope.name,
                to: envelope.to,
                fate: Fate::InFlight,
                fault_point,
            },
            false,
        )
    }

    fn latency_of(&self, envelope: &Envelope) -> Millis {
        if envelope.transport == Transport::Feed { 0 } else { self.machine.plan.timing.latency }
    }

    fn is_blocked(&self, envelope: &Envelope) -> bool {
        envelope.transport != Transport::Feed
            && self.machine.is_partitioned(envelope.from, envelope.to)
    }

    fn dispatch(&mut self, envelope: Envelope, travel: Millis) {
        self.count_inbound(&envelope, 1);
        self.schedule(travel, Phase::Message, envelope.to, Task::Deliver(envelope));
    }

    pub(super) fn count_inbound(&mut self, envelope: &Envelope, change: i32) {
        if !envelope.read_only {
            let inbound = &mut self.machine.host_mut(envelope.to).inbound;
            **inbound = inbound.wrapping_add_signed(change);
            self.machine.touched |= role_bit(envelope.to.role);
        }
    }

    /// Delivers a message whose send is `self.cause`, and returns it unless it is lost on arrival.
    pub(super) fn deliver(&mut self, envelope: Envelope) -> Option<Envelope> {
        self.count_inbound(&envelope, -1);
        let latency = self.latency_of(&envelope);
        if self.is_blocked(&envelope) {
            self.lose(envelope, LostTo::Partition, latency);
        } else if self.machine.host(envelope.to).status() == NodeStatus::Down {
            self.lose(envelope, LostTo::ReceiverDown, latency);
        } else {
            self.set_fate(&envelope, Fate::Arrived { at: self.now(), turn: self.machine.turns });
            if envelope.transport != Transport::Feed {
                self.repeat_peer_change(envelope.from);
            }
            return Some(envelope);
        }
        None
    }

    pub(super) fn set_fate(&mut self, envelope: &Envelope, fate: Fate) {
        if envelope.transport != Transport::Feed {
            self.recorder.set_fate(self.cause, fate);
        }
    }

    pub(super) fn lose(&mut self, envelope: Envelope, to: LostTo, travelled: Millis) {
        self.set_fate(&envelope, Fate::Lost(to));
        let sender = envelope.from;
        if self.machine.host(sender).status() == NodeStatus::Down {
            return;
        }
        let is_unpowered =
            to == LostTo::ReceiverDown && self.machine.host(envelope.to).powered_off_at.is_some();
        let round_trip = 2 * self.latency_of(&envelope);
        let is_refused =
            to == LostTo::ReceiverDown && !is_unpowered && envelope.connection_attempts > 0;
        if let Some(call) = envelope.asks.filter(|_| envelope.transport == Transport::Connection) {
            if is_unpowered {
                return self.wait_for_power(call, envelope.to);
            }
            let failure = Task::Resume(call, Some(Exception::DISCONNECTED));
            self.schedule(round_trip.saturating_sub(travelled), Phase::Message, sender, failure);
        } else if let Some(call) = envelope.asks.filter(|_| is_refused) {
            let takes = round_trip * Millis::from(envelope.connection_attempts);
            let failure = Task::Resume(call, Some(Exception::REFUSED));
            self.schedule(takes.saturating_sub(travelled), Phase::Message, sender, failure);
        } else if let Some(after) = envelope.noticed_after {
            self.schedule(
                after.saturating_sub(travelled),
                Phase::Periodic,
                sender,
                Task::Lost(envelope),
            );
        }
    }
}

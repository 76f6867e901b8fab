//! Carries messages, and lets faults drop, delay and duplicate them.

use super::agenda::{Phase, Task};
use super::machine::role_bit;
use super::message::Link;
use super::{Ctx, Exception, Message, Opening, Point};
use crate::scenario::fault::FaultKind;
use crate::time::Millis;
use crate::trace::{EventNumber, Fate, LostTo, OpeningId, Status, Telling, What};

impl Ctx<'_> {
    /// Sends a message. It is a detail of the story unless it is told.
    pub fn send(&mut self, mut message: Message) -> Telling<'_> {
        message.from = self.me;
        match message.order() {
            Some(order) => _ = self.about(order),
            None => message.orders = self.order.into(),
        }
        let (opening, strikes) = if message.link == Link::Network {
            let Message { name, to, ref orders, .. } = message;
            let (node, to, orders) = (self.me, Some(to), orders.clone());
            let (id, strikes) = self.pass(Opening { point: Point::Send, name, node, to, orders, at: self.now() });
            (Some(id), strikes)
        } else {
            (None, Vec::new())
        };
        let sent = self.record_send(&message, opening);
        let of_kind = |kind| strikes.iter().filter(move |strike| strike.blow.kind == kind);
        for strike in &strikes {
            self.cause = sent;
            self.record_strike(strike);
        }
        self.cause = sent;

        if of_kind(FaultKind::Drop).next().is_some() {
            self.lose(message, LostTo::Drop, 0);
        } else if self.is_blocked(&message) {
            self.lose(message, LostTo::Partition, 0);
        } else {
            let delay: Millis = of_kind(FaultKind::Delay).map(|strike| strike.blow.by as Millis).sum();
            let travel = self.hop(&message) + delay;
            let copies: Vec<_> =
                of_kind(FaultKind::Duplicate).map(|strike| (strike.blow.by, message.clone())).collect();
            self.dispatch(message, travel);
            for (by, copy) in copies {
                self.cause = sent;
                self.record_send(&copy, None);
                self.dispatch(Message { noticed_after: None, ..copy }, travel + by as Millis);
            }
            self.cause = sent;
        }
        self.recorder.telling(sent)
    }

    fn record_send(&mut self, message: &Message, opening: Option<OpeningId>) -> Option<EventNumber> {
        if message.link == Link::Feed {
            return None;
        }
        self.record(What::Message { name: message.name, to: message.to, fate: Fate::InFlight, opening }, false)
    }

    fn hop(&self, message: &Message) -> Millis {
        if message.link == Link::Feed { 0 } else { self.machine.plan.latency }
    }

    fn is_blocked(&self, message: &Message) -> bool {
        message.link != Link::Feed && self.machine.cut_off(message.from, message.to)
    }

    fn dispatch(&mut self, message: Message, travel: Millis) {
        self.count_inbound(&message, 1);
        self.schedule(travel, Phase::Message, message.to, Task::Deliver(message));
    }

    pub(super) fn count_inbound(&mut self, message: &Message, change: i32) {
        if !message.read_only {
            let inbound = &mut self.machine.host_mut(message.to).inbound;
            **inbound = inbound.wrapping_add_signed(change);
            self.machine.touched |= role_bit(message.to.role);
        }
    }

    /// Lands a message whose send is `self.cause`, and returns it unless it is lost at the door.
    pub(super) fn land(&mut self, message: Message) -> Option<Message> {
        self.count_inbound(&message, -1);
        let hop = self.hop(&message);
        if self.is_blocked(&message) {
            self.lose(message, LostTo::Partition, hop);
        } else if self.machine.host(message.to).status() == Status::Down {
            self.lose(message, LostTo::ReceiverDown, hop);
        } else {
            self.settle_fate(&message, Fate::Arrived { at: self.now(), turn: self.machine.turns });
            if message.link != Link::Feed {
                self.repeat_news_of(message.from);
            }
            return Some(message);
        }
        None
    }

    pub(super) fn settle_fate(&mut self, message: &Message, fate: Fate) {
        if message.link != Link::Feed {
            self.recorder.settle_fate(self.cause, fate);
        }
    }

    pub(super) fn lose(&mut self, message: Message, to: LostTo, travelled: Millis) {
        self.settle_fate(&message, Fate::Lost(to));
        let sender = message.from;
        if self.machine.host(sender).status() == Status::Down {
            return;
        }
        if let Some(call) = message.asks.filter(|_| message.link == Link::Connection) {
            let failure = Task::Resume(call, Some(Exception::DISCONNECTED));
            self.schedule((2 * self.hop(&message)).saturating_sub(travelled), Phase::Message, sender, failure);
        } else if let Some(after) = message.noticed_after {
            self.schedule(after.saturating_sub(travelled), Phase::Periodic, sender, Task::Lost(message));
        }
    }
}

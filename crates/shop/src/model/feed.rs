//! The feed that brings each committed order to `timeouts`. No fault can affect it. It repeats
//! every second until the timer is armed, and never after; a repeat that could change nothing is
//! not simulated.

use halfwheel_sim::cast::{EntityId, NodeId, Role};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Envelope, Input, PeerChange};
use halfwheel_sim::time::{Millis, SECOND, next_on_grid};

use crate::role;
use crate::settings::common::LATENCY;
use crate::settings::shop::uses_delay;

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum FeedMessage {
    Committed,
    /// Asks `timeouts` to arm an order's timer. The service must answer with `Armed` or `Failed`.
    Arm,
    Armed,
    Failed,
    /// Sent by an instance of `timeouts` each time it starts.
    Listening,
}

impl FeedMessage {
    /// Sends this message to the feed, about the current order.
    pub fn send(self, ctx: &mut Ctx) {
        ctx.send(Envelope::new("feed", Role::OUTSIDE.first(), self).by_feed());
    }
}

pub(super) fn announce(order: EntityId, ctx: &mut Ctx) {
    if uses_delay(ctx.scenario()) {
        FeedMessage::Committed.send(ctx.about(order));
    }
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum ArmingState {
    Repeating,
    WithInstance(NodeId),
    NobodyUp,
}

#[derive(Hash)]
struct Repeat(EntityId);

#[derive(Clone, Default, Hash)]
pub struct Feed {
    /// The orders that have no timer yet, each with the time of its commit, from which the repeats
    /// count.
    unarmed: Map<EntityId, (Millis, ArmingState)>,
}

impl Feed {
    pub fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => ctx.watch(role::TIMEOUTS),
            Input::Timer(data) => {
                if let Some(Repeat(order)) = data.get() {
                    self.offer(*order, ctx);
                }
            }
            Input::Peer(instance, PeerChange::Closed) => {
                self.repeat_all(ArmingState::WithInstance(instance), ctx)
            }
            Input::Message(envelope) => match (envelope.get::<FeedMessage>(), envelope.entity()) {
                (Some(FeedMessage::Committed), Some(order)) => {
                    self.unarmed.insert(order, (ctx.now(), ArmingState::Repeating));
                    // The first offer waits one hop, as the database's own answer does, so that a
                    // story tells the commit first.
                    ctx.after(ctx.get(&LATENCY), Repeat(order));
                }
                (Some(FeedMessage::Armed), Some(order)) => _ = self.unarmed.remove(&order),
                (Some(FeedMessage::Failed), Some(order)) => self.repeat(order, ctx),
                (Some(FeedMessage::Listening), _) => self.repeat_all(ArmingState::NobodyUp, ctx),
                _ => {}
            },
            _ => {}
        }
    }

    fn offer(&mut self, order: EntityId, ctx: &mut Ctx) {
        let Some((_, state)) = self.unarmed.get_mut(&order) else { return };
        *state =
            ctx.first_up(role::TIMEOUTS).map_or(ArmingState::NobodyUp, ArmingState::WithInstance);
        if let ArmingState::WithInstance(instance) = *state {
            ctx.send(Envelope::new("feed", instance, FeedMessage::Arm).about(order).by_feed());
        }
    }

    fn repeat(&mut self, order: EntityId, ctx: &mut Ctx) {
        if let Some((since, state)) =
            self.unarmed.get_mut(&order).filter(|(_, state)| *state != ArmingState::Repeating)
        {
            *state = ArmingState::Repeating;
            let wait = next_on_grid(*since, SECOND, ctx.now() + 1) - ctx.now();
            ctx.about(order).after(wait, Repeat(order));
        }
    }

    fn repeat_all(&mut self, in_state: ArmingState, ctx: &mut Ctx) {
        let orders: Vec<_> = self
            .unarmed
            .iter()
            .filter(|(_, (_, state))| *state == in_state)
            .map(|(order, _)| *order)
            .collect();
        for order in orders {
            self.repeat(order, ctx);
        }
    }
}

//! The feed that brings each committed order to `timeouts`. No fault can strike it. It repeats every
//! second until the timer is armed, and never after; a repeat that could change nothing is not simulated.

use super::settings::uses_delay;
use crate::cast::{NodeId, OrderId, Role};
use crate::collections::Map;
use crate::kernel::{Ctx, Input, Message, PeerChange};
use crate::scenario::common::LATENCY;
use crate::time::{Millis, SECOND, next_on_grid};

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum News {
    Committed,
    /// To `timeouts`, about an order. It must answer with `Armed` or `Failed`.
    Arm,
    Armed,
    Failed,
    /// From an instance of `timeouts`, each time it starts.
    Listening,
}

impl News {
    /// Tells the feed, about the order in hand.
    pub fn send(self, ctx: &mut Ctx) {
        ctx.send(Message::new("feed", Role::Outside.first(), self).by_feed());
    }
}

pub(super) fn announce(order: OrderId, ctx: &mut Ctx) {
    if uses_delay(ctx.scenario()) {
        News::Committed.send(ctx.about(order));
    }
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum Progress {
    Repeating,
    WithInstance(NodeId),
    NobodyUp,
}

#[derive(Hash)]
struct Repeat(OrderId);

#[derive(Clone, Default, Hash)]
pub(super) struct Feed {
    /// With the time of the commit, from which the repeats count.
    unarmed: Map<OrderId, (Millis, Progress)>,
}

impl Feed {
    pub fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => ctx.watch(Role::Timeouts),
            Input::Timer(data) => data.get().into_iter().for_each(|Repeat(order)| self.offer(*order, ctx)),
            Input::Peer(instance, PeerChange::Closed) => self.repeat_all(Progress::WithInstance(instance), ctx),
            Input::Message(message) => match (message.get::<News>(), message.order()) {
                (Some(News::Committed), Some(order)) => {
                    self.unarmed.insert(order, (ctx.now(), Progress::Repeating));
                    // One hop, as the database's own answer takes, so that a story tells the commit first.
                    ctx.after(ctx.get(&LATENCY), Repeat(order));
                }
                (Some(News::Armed), Some(order)) => _ = self.unarmed.remove(&order),
                (Some(News::Failed), Some(order)) => self.repeat(order, ctx),
                (Some(News::Listening), _) => self.repeat_all(Progress::NobodyUp, ctx),
                _ => {}
            },
            _ => {}
        }
    }

    fn offer(&mut self, order: OrderId, ctx: &mut Ctx) {
        let Some((_, progress)) = self.unarmed.get_mut(&order) else { return };
        *progress = ctx.first_up(Role::Timeouts).map_or(Progress::NobodyUp, Progress::WithInstance);
        if let Progress::WithInstance(instance) = *progress {
            ctx.send(Message::new("feed", instance, News::Arm).about(order).by_feed());
        }
    }

    fn repeat(&mut self, order: OrderId, ctx: &mut Ctx) {
        if let Some((since, progress)) = self.unarmed.get_mut(&order).filter(|(_, now)| *now != Progress::Repeating) {
            *progress = Progress::Repeating;
            let wait = next_on_grid(*since, SECOND, ctx.now() + 1) - ctx.now();
            ctx.about(order).after(wait, Repeat(order));
        }
    }

    fn repeat_all(&mut self, those: Progress, ctx: &mut Ctx) {
        let orders: Vec<_> =
            self.unarmed.iter().filter(|(_, (_, now))| *now == those).map(|(order, _)| *order).collect();
        orders.into_iter().for_each(|order| self.repeat(order, ctx));
    }
}

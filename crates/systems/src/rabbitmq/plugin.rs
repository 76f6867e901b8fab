//! The delayed-message plugin: an exchange that keeps messages in a Mnesia table, sorted by time,
//! on one node.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Loss, Peek, Unkeyed};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::view::{NodeView, Panel};

use super::Event;
use crate::Message;
use crate::queue::{Broker, DelayStore, DelayedMessage, waiting_table};

/// Mnesia's log keeps writes in the process for this long before it hands them to the operating system.
const WRITE_DELAY: Millis = 2 * SECOND;

#[derive(Clone, Default, Hash)]
pub struct DelayedExchange {
    /// The delayed messages by stamp, and then by order of arrival.
    table: Map<(i64, u32), DelayedMessage>,
    arrivals: u32,
    /// The writes that a crash would undo, each as its key and what the table held there before.
    unsaved: Vec<((i64, u32), Option<DelayedMessage>)>,
    save_at: Option<Millis>,
    /// The keys of the messages that the last crash took, kept to be reported.
    lost: Unkeyed<Vec<EntityId>>,
    /// When the timer goes off, and the stamp that it then routes without another look at the
    /// clock.
    timer: Option<(Millis, i64)>,
}

impl DelayedExchange {
    fn log_write(&mut self, key: (i64, u32), before: Option<DelayedMessage>, ctx: &Ctx) {
        self.unsaved.push((key, before));
        self.save_at.get_or_insert(ctx.now() + WRITE_DELAY);
    }

    fn set_timer(&mut self, ctx: &Ctx) {
        self.timer =
            self.table.first().map(|(_, first)| (ctx.when_wall_reads(first.until), first.until));
    }
}

impl DelayStore for DelayedExchange {
    fn accept(
        &mut self,
        topic: &'static str,
        message: Message,
        delay: i64,
        broker: &mut Broker,
        ctx: &mut Ctx,
    ) {
        if delay <= 0 {
            ctx.emit(&Event::NotDelayed);
            return broker.enqueue(topic, &message, ctx);
        }
        let until = ctx.wall() + delay;
        let overtakes = self.table.last().is_some_and(|(_, last)| last.until > until);
        ctx.emit(&Event::HeldByExchange { until, overtakes });
        self.table.insert((until, self.arrivals), DelayedMessage { topic, message, until });
        self.log_write((until, self.arrivals), None, ctx);
        self.arrivals += 1;
        if self.timer.is_none_or(|(_, stamp)| until < stamp) {
            self.set_timer(ctx);
        }
    }

    fn wake_at(&self) -> Option<Millis> {
        self.timer.map(|(at, _)| at)
    }

    fn wake(&mut self, broker: &mut Broker, ctx: &mut Ctx) {
        let Some((_, stamp)) = self.timer.filter(|(at, _)| *at <= ctx.now()) else { return };
        while self.table.first().is_some_and(|(_, first)| first.until == stamp)
            && let Some((key, due)) = self.table.pop_first()
        {
            ctx.about(due.message.key).emit(&Event::RoutedByExchange);
            broker.enqueue(due.topic, &due.message, ctx);
            self.log_write(key, Some(due), ctx);
        }
        self.set_timer(ctx);
    }

    fn recover(&mut self, _: &mut Broker, ctx: &mut Ctx) {
        for key in std::mem::take(&mut *self.lost) {
            ctx.about(key).emit(&Event::NotSaved { is_in_plugin: true });
        }
        self.set_timer(ctx);
    }

    fn save_at(&self) -> Option<Millis> {
        self.save_at
    }

    fn save(&mut self) {
        self.unsaved.clear();
        self.save_at = None;
    }

    fn crash(&mut self, loss: Loss) {
        while let Some((key, before)) = self.unsaved.pop() {
            match before {
                Some(routed) => _ = self.table.insert(key, routed),
                None => self.lost.extend(self.table.remove(&key).map(|lost| lost.message.key)),
            }
        }
        self.save_at = None;
        if loss == Loss::Disk {
            *self = Self::default();
        }
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        let table = waiting_table(
            &["column.key", "column.due"],
            self.table.iter().map(|(_, waiting)| waiting),
            peek,
        );
        view.panels.push(Panel::stored("panel.delayed-exchange", "x-delayed-message", table));
    }
}

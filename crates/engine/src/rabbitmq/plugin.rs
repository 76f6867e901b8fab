//! The delayed-message plugin: an exchange that keeps messages in a Mnesia table, sorted by time, on one node.

use crate::acked::{Broker, Hold, Waiting, waiting_table};
use crate::collections::Map;
use crate::kernel::{Ctx, Peek};
use crate::shop::brokers::Letter;
use crate::time::Millis;
use crate::trace::Arg;
use crate::view::{NodeView, Panel};

#[derive(Clone, Default, Hash)]
pub struct DelayedExchange {
    /// By stamp, and then by order of arrival.
    table: Map<(i64, u32), Waiting>,
    arrivals: u32,
    /// When it goes off, and the stamp that it then routes without another look at the clock.
    timer: Option<(Millis, i64)>,
}

impl DelayedExchange {
    fn aim(&mut self, ctx: &Ctx) {
        self.timer = self.table.first().map(|(_, first)| (ctx.when_wall_reads(first.until), first.until));
    }
}

impl Hold for DelayedExchange {
    fn accept(&mut self, letter: Letter, delay: i64, queue: &mut Broker, ctx: &mut Ctx) {
        if delay <= 0 {
            ctx.tell("later.no-delay");
            return queue.enqueue(letter, ctx);
        }
        let until = ctx.wall() + delay;
        let overtakes = self.table.last().is_some_and(|(_, last)| last.until > until);
        ctx.tell(if overtakes { "plugin.overtakes" } else { "plugin.held" }).with("until", Arg::Instant(until));
        self.table.insert((until, self.arrivals), Waiting { letter, until });
        self.arrivals += 1;
        if self.timer.is_none_or(|(_, stamp)| until < stamp) {
            self.aim(ctx);
        }
    }

    fn wake_at(&self) -> Option<Millis> {
        self.timer.map(|(at, _)| at)
    }

    fn wake(&mut self, queue: &mut Broker, ctx: &mut Ctx) {
        let Some((_, stamp)) = self.timer.filter(|(at, _)| *at <= ctx.now()) else { return };
        while let Some(&(_, Waiting { letter, .. })) = self.table.first().filter(|(_, first)| first.until == stamp) {
            self.table.pop_first();
            ctx.about(letter.order).tell("plugin.routed");
            queue.enqueue(letter, ctx);
        }
        self.aim(ctx);
    }

    fn recover(&mut self, _: &mut Broker, ctx: &mut Ctx) {
        self.aim(ctx);
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        let table = waiting_table(&["column.order", "column.due"], self.table.iter().map(|(_, waiting)| waiting), peek);
        view.panels.push(Panel::stored("panel.delayed-exchange", "x-delayed-message", table));
    }
}

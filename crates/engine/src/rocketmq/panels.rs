//! The broker's stored state, as a learner and an operator see it.

use super::Broker;
use super::broker::SCAN;
use super::settings::{DELAY_LEVELS, is_version_5};
use super::store::{Queue, Record};
use crate::cast::Role;
use crate::collections::Map;
use crate::kernel::Peek;
use crate::shop::settings::Delay;
use crate::time::Millis;
use crate::trace::Arg;
use crate::view::{Body, Cell, Gauge, Lane, MOST_SHOWN, NodeView, Panel, Tone};

impl Broker {
    pub(super) fn add_panels(&self, view: &mut NodeView, peek: &Peek) {
        if !self.group.producers(peek.scenario()).is_empty() {
            self.add_transaction_panels(view, peek);
        }
        self.add_delay_panels(view, peek);
        let (topic, group, retry_topic, dead_topic) = match self.group.consumers {
            Role::Stock => ("ORDER_TOPIC", "stock", "%RETRY%stock", "%DLQ%stock"),
            _ => ("TIMEOUT_TOPIC", "timeouts", "%RETRY%timeouts", "%DLQ%timeouts"),
        };
        let consumed = |queue| self.lane(queue, "cursor.consumed", Tone::Solid, &|_| None);
        let queues = || (0..self.group.queues(peek.scenario())).map(Queue::Topic).zip(0..);
        let in_use = queues().filter(|&(queue, number)| number == 0 || self.disk.store.end(queue) > 0);
        let lanes = in_use.map(|(queue, number)| consumed(queue).named(format!("q{number}")));
        view.panels.push(Panel::stored("panel.topic", topic, Body::Lanes(lanes.collect())));
        view.gauges.extend(queues().map(|(queue, number)| Gauge::Queue {
            topic,
            group,
            queue: number,
            end: self.disk.store.end(queue).into(),
            committed: self.cursor(queue).into(),
            owner: self.memory.dispatch.owner(queue),
        }));

        if !self.waits_by(Delay::DelayLevel, peek.scenario()) {
            self.add_level_panel(view, peek);
        }
        if self.disk.store.end(Queue::Retry) > 0 {
            let lane =
                self.lane(Queue::Retry, "cursor.consumed", Tone::Solid, &|record| Some(record.message().retries));
            view.panels.push(Panel::stored("panel.retry-topic", retry_topic, Body::Lanes(vec![lane])));
        }
        self.add_parked(Queue::DeadLetters, ("panel.dead-letters", dead_topic, "alert.dead-letters"), view, peek);
    }

    /// What its cursor has passed is faded, and the rest has `tone`.
    fn lane(&self, queue: Queue, cursor: &'static str, tone: Tone, count: &dyn Fn(&Record) -> Option<u32>) -> Lane {
        let cell = |offset: usize| {
            let record = self.disk.store.get(queue, offset as u32).expect("the offset is inside the queue");
            let tone = if (offset as u32) < self.cursor(queue) { Tone::Spent } else { tone };
            let badge = count(record).filter(|count| *count > 0).map(Arg::from);
            match record.settled() {
                [] => Cell { badge, ..Cell::of(record.message().letter.order, tone) },
                offsets => self.op_cell(offsets, tone),
            }
        };
        Lane::tail(self.disk.store.end(queue) as usize, cell).cursor(cursor, self.cursor(queue).into())
    }

    /// An op record holds nothing but offsets of the half queue.
    fn op_cell(&self, offsets: &[u32], tone: Tone) -> Cell {
        let listed: Vec<_> = offsets.iter().take(3).map(|offset| format!("#{offset}")).collect();
        let text = listed.join(" ") + if offsets.len() > 3 { "…" } else { "" };
        let order = self.disk.store.get(Queue::Half, offsets[0]).map(|half| half.message().letter.order);
        Cell { order, text: Some(text.into()), tone, ..Cell::default() }
    }

    fn add_transaction_panels(&self, view: &mut NodeView, peek: &Peek) {
        view.panels.extend(
            peek.countdown(SCAN).map(|wait| Panel::in_memory("panel.next-scan", "transactionCheckInterval", wait)),
        );
        let halves = self.lane(Queue::Half, "cursor.scanned", Tone::Tentative, &|record| Some(record.message().checks));
        view.panels.push(Panel::stored("panel.half-topic", "RMQ_SYS_TRANS_HALF_TOPIC", Body::Lanes(vec![halves])));
        let mut ops = vec![self.lane(Queue::Op, "cursor.scanned", Tone::Solid, &|_| None)];
        let buffered = &self.memory.ops.offsets;
        if is_version_5(peek.scenario()) && !buffered.is_empty() {
            let lane = Lane::tail(buffered.len(), |index| self.op_cell(&buffered[index..=index], Tone::Tentative));
            ops.push(lane.named(Arg::Word("lane.op-buffer")));
        }
        view.panels.push(Panel::stored("panel.op-topic", "RMQ_SYS_TRANS_OP_HALF_TOPIC", Body::Lanes(ops)));
        self.add_parked(
            Queue::Discarded,
            ("panel.discarded", "TRANS_CHECK_MAX_TIME_TOPIC", "alert.discarded"),
            view,
            peek,
        );

        let mut settled = Map::default();
        let written = self.disk.store.read(Queue::Op, self.cursor(Queue::Op)).flat_map(|(_, op)| op.settled());
        written.chain(buffered).for_each(|offset| _ = settled.insert(*offset, ()));
        let open =
            self.disk.store.read(Queue::Half, self.cursor(Queue::Half)).filter(|(offset, _)| !settled.contains(offset));
        for half in open.take(MOST_SHOWN).map(|(_, record)| record.message()) {
            view.gauges.push(Gauge::OpenHalf {
                order: half.letter.order,
                age: peek.wall() - half.born,
                checks: half.checks,
            });
        }
    }

    /// What the delay store is there for comes first.
    fn add_delay_panels(&self, view: &mut NodeView, peek: &Peek) {
        if self.waits_by(Delay::TimerMessage, peek.scenario()) {
            self.add_timer_panels(view, peek);
        } else if self.waits_by(Delay::DelayLevel, peek.scenario()) {
            self.add_level_panel(view, peek);
            let cell = |(delay, index): (Millis, u8)| Cell {
                text: Some(Arg::duration(delay)),
                tone: if self.has_unread(Queue::Level(index)) { Tone::Solid } else { Tone::Spent },
                ..Cell::default()
            };
            let cells = peek.get(&DELAY_LEVELS).into_iter().zip(0..).map(cell).collect();
            let lane = Lane { name: None, first: 0, cells, cursors: Vec::new() };
            view.panels.push(Panel::stored("panel.level-table", "messageDelayLevel", Body::Lanes(vec![lane])));
        }
    }

    fn add_level_panel(&self, view: &mut NodeView, peek: &Peek) {
        let delays = peek.get(&DELAY_LEVELS);
        let lane = |queue| {
            let Queue::Level(index) = queue else { return None };
            let lane = self.lane(queue, "cursor.head", Tone::Tentative, &|record| Some(record.message().retries));
            Some(lane.named(Arg::duration(delays[usize::from(index)])))
        };
        let lanes: Vec<_> = self.disk.store.queues().filter_map(lane).collect();
        if !lanes.is_empty() {
            view.panels.push(Panel::stored("panel.levels", "SCHEDULE_TOPIC_XXXX", Body::Lanes(lanes)));
        }
    }
}

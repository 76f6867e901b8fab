//! The broker's stored state, as a learner and an operator see it.

use halfwheel_sim::action::Action;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::Peek;
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, Cell, Gauge, Lane, MAX_SHOWN, NodeView, Panel, TableRow, Tone};

use super::broker::SCAN;
use super::config::GroupId;
use super::cursors::Reader;
use super::store::{Queue, Record};
use super::{Broker, GroupConfig};
use crate::{REPLAY, alert_parked};

impl Broker {
    pub(super) fn add_panels(&self, view: &mut NodeView, peek: &Peek) {
        if !self.config.transactions.producers.is_empty() {
            self.add_transaction_panels(view, peek);
        }
        if let Some(timer) = self.config.timer {
            self.add_timer_panels(timer, view, peek);
        } else if self.config.shows_delay_levels {
            self.add_level_panel(view);
            self.add_level_table(view);
        }
        for topic in &self.config.topics {
            self.add_topic_panel(topic.name, view);
        }
        if !self.config.shows_delay_levels {
            self.add_level_panel(view);
        }
        for group in self.config.group_ids() {
            self.add_retry_panels(group, view);
        }
    }

    /// A topic, as far as each group has consumed it. Where there are several, each lane names its group.
    fn add_topic_panel(&self, topic: &'static str, view: &mut NodeView) {
        let groups: Vec<_> = self
            .config
            .group_ids()
            .filter(|group| self.config.group(*group).topics.contains(&topic))
            .collect();
        let mut lanes = Vec::new();
        for &group in &groups {
            let name = self.config.group(group).name;
            for (queue, number) in self.config.queues_of(topic).zip(0..) {
                let reader = Reader::of(group, queue);
                let end = self.disk.store.end(queue);
                if number == 0 || end > 0 {
                    let lane = self.lane(reader, "cursor.consumed", Tone::Solid, &|_| None);
                    lanes.push(lane.named(if groups.len() > 1 {
                        format!("{name} q{number}")
                    } else {
                        format!("q{number}")
                    }));
                }
                view.gauges.push(Gauge::Queue {
                    topic,
                    group: name,
                    queue: number,
                    end: end.into(),
                    committed: self.offset_of(reader).into(),
                    consumers: self.memory.dispatch.owner(group, queue).into_iter().collect(),
                });
            }
        }
        view.panels.push(Panel::stored("panel.topic", topic, Body::Lanes(lanes)));
    }

    fn add_retry_panels(&self, group: GroupId, view: &mut NodeView) {
        let GroupConfig { retry_topic, dead_letter_topic, .. } = *self.config.group(group);
        if self.disk.store.end(Queue::Retry(group)) > 0 {
            let reader = Reader::of(group, Queue::Retry(group));
            let lane = self.lane(reader, "cursor.consumed", Tone::Solid, &|record| {
                Some(record.stored().retries)
            });
            view.panels.push(Panel::stored(
                "panel.retry-topic",
                retry_topic,
                Body::Lanes(vec![lane]),
            ));
        }
        self.add_parked_panel(
            Queue::DeadLetters(group),
            "panel.dead-letters",
            dead_letter_topic,
            view,
        );
        alert_parked(
            view,
            "alert.dead-letters",
            self.still_parked(Queue::DeadLetters(group)).count() as u64,
        );
    }

    fn add_parked_panel(
        &self,
        queue: Queue,
        title: &'static str,
        topic: &'static str,
        view: &mut NodeView,
    ) {
        let store = &self.disk.store;
        let lane = Lane::tail(store.end(queue) as usize, |offset| {
            let record = store.get(queue, offset as u32).expect("the offset is inside the queue");
            let key = record.stored().message.key;
            if self.disk.replayed.contains(&(queue, offset as u32)) {
                return Cell::of(key, Tone::Spent);
            }
            Cell { action: Some(Action::on(REPLAY, key)), ..Cell::of(key, Tone::Alert) }
        });
        if !lane.cells.is_empty() {
            view.panels.push(Panel::stored(title, topic, Body::Lanes(vec![lane])));
        }
    }

    /// A queue's lane. What the reader's cursor has passed is faded, and the rest has `tone`.
    fn lane(
        &self,
        reader: Reader,
        cursor: &'static str,
        tone: Tone,
        count: &dyn Fn(&Record) -> Option<u32>,
    ) -> Lane {
        let queue = reader.queue;
        let passed = self.offset_of(reader);
        let cell = |offset: usize| {
            let record =
                self.disk.store.get(queue, offset as u32).expect("the offset is inside the queue");
            let tone = if (offset as u32) < passed { Tone::Spent } else { tone };
            let tag = record
                .key()
                .and_then(|_| record.stored().message.tag())
                .filter(|_| matches!(queue, Queue::Topic { .. }));
            let badge =
                count(record).filter(|count| *count > 0).map(Arg::from).or(tag.map(Arg::from));
            match record.settled() {
                [] => Cell { badge, ..Cell::of(record.stored().message.key, tone) },
                offsets => self.op_cell(offsets, tone),
            }
        };
        Lane::tail(self.disk.store.end(queue) as usize, cell).cursor(cursor, passed.into())
    }

    /// The cell of an op record, which holds nothing but offsets of the half queue.
    fn op_cell(&self, offsets: &[u32], tone: Tone) -> Cell {
        let listed: Vec<_> = offsets.iter().take(3).map(|offset| format!("#{offset}")).collect();
        let text = listed.join(" ") + if offsets.len() > 3 { "…" } else { "" };
        let entity =
            self.disk.store.get(Queue::Half, offsets[0]).map(|half| half.stored().message.key);
        Cell { entity, text: Some(text.into()), tone, ..Cell::default() }
    }

    fn add_transaction_panels(&self, view: &mut NodeView, peek: &Peek) {
        view.panels.extend(
            peek.countdown(SCAN)
                .map(|wait| Panel::in_memory("panel.next-scan", "transactionCheckInterval", wait)),
        );
        let buffered = &self.memory.ops.offsets;
        let mut settled = Map::default();
        let written = self
            .disk
            .store
            .read(Queue::Op, self.cursor(Queue::Op))
            .flat_map(|(_, op)| op.settled());
        for offset in written.chain(buffered) {
            settled.insert(*offset, ());
        }
        let mut halves = self.lane(
            Reader::internal(Queue::Half),
            "cursor.scanned",
            Tone::Tentative,
            &|record| Some(record.stored().checks),
        );
        for (cell, offset) in halves.cells.iter_mut().zip(halves.first as u32..) {
            if settled.contains(&offset) {
                cell.tone = Tone::Spent;
            }
        }
        view.panels.push(Panel::stored(
            "panel.half-topic",
            "RMQ_SYS_TRANS_HALF_TOPIC",
            Body::Lanes(vec![halves]),
        ));
        let mut ops =
            vec![self.lane(Reader::internal(Queue::Op), "cursor.scanned", Tone::Solid, &|_| None)];
        if self.is_version_5() && !buffered.is_empty() {
            let lane = Lane::tail(buffered.len(), |index| {
                self.op_cell(&buffered[index..=index], Tone::Tentative)
            });
            ops.push(lane.named(Arg::Word("lane.op-buffer")));
        }
        view.panels.push(Panel::stored(
            "panel.op-topic",
            "RMQ_SYS_TRANS_OP_HALF_TOPIC",
            Body::Lanes(ops),
        ));
        self.add_parked_panel(
            Queue::Discarded,
            "panel.discarded",
            "TRANS_CHECK_MAX_TIME_TOPIC",
            view,
        );
        alert_parked(view, "alert.discarded", self.still_parked(Queue::Discarded).count() as u64);

        let open = self
            .disk
            .store
            .read(Queue::Half, self.cursor(Queue::Half))
            .filter(|(offset, _)| !settled.contains(offset));
        for half in open.take(MAX_SHOWN).map(|(_, record)| record.stored()) {
            view.gauges.push(Gauge::OpenTransaction {
                entity: half.message.key,
                age: peek.wall() - half.born,
                checks: half.checks,
            });
        }
    }

    fn add_level_table(&self, view: &mut NodeView) {
        let row = |(index, delay): (usize, &Millis)| TableRow {
            values: vec![(index + 1).into(), Arg::duration(*delay), index.into()],
            tone: if self.has_unread(Queue::Level(index as u8)) {
                Tone::Solid
            } else {
                Tone::Spent
            },
            ..TableRow::default()
        };
        let levels = self.config.delay_levels.iter().enumerate();
        let table = Body::table(&["column.level", "column.delay", "queueId"], levels, row);
        view.panels.push(Panel::stored("panel.level-table", "messageDelayLevel", table));
    }

    fn add_level_panel(&self, view: &mut NodeView) {
        let delays = &self.config.delay_levels;
        let lane = |queue| {
            let Queue::Level(index) = queue else { return None };
            let lane =
                self.lane(Reader::internal(queue), "cursor.head", Tone::Tentative, &|record| {
                    Some(record.stored().retries)
                });
            Some(lane.named(Arg::duration(delays[usize::from(index)])))
        };
        let lanes: Vec<_> = self.disk.store.queues().filter_map(lane).collect();
        if !lanes.is_empty() {
            view.panels.push(Panel::stored(
                "panel.levels",
                "SCHEDULE_TOPIC_XXXX",
                Body::Lanes(lanes),
            ));
        }
    }
}

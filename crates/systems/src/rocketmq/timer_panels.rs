//! The timer store, as a learner sees it.

use halfwheel_sim::action::Action;
use halfwheel_sim::kernel::Peek;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, Cell, Lane, MAX_SHOWN, NodeView, Panel, TableRow, Tone};

use super::store::Queue;
use super::{Broker, TimerConfig};
use crate::RECALL;

const MAX_SLOTS: usize = 8;

impl Broker {
    pub(super) fn add_timer_panels(&self, config: TimerConfig, view: &mut NodeView, peek: &Peek) {
        let wheel = &self.disk.delays.wheel;
        let pointers = self.memory.timer.pointers;
        let slot = |time| {
            let entries = wheel.entries(time);
            let cells =
                entries.iter().take(MAX_SHOWN).map(|entry| self.timer_cell(entry.offset, true));
            Lane {
                name: Some(Arg::Instant(time)),
                first: 0,
                cells: cells.collect(),
                cursors: Vec::new(),
            }
        };
        // While the broker is down, the checkpoint is all that says which slots have fired.
        let read_time = pointers.read_time.max(wheel.checkpoint.read_time);
        let slots = wheel.slots_from(read_time).take(MAX_SLOTS).map(slot).collect();
        view.panels.push(Panel::stored("panel.timer-slots", "TimerWheel", Body::Lanes(slots)));

        let log = Body::table(
            &["column.entry", "column.key", "column.slot", "prevPos"],
            0..wheel.log.end(),
            |place| {
                let entry = wheel.log.get(place).expect("the place is inside the log");
                let Cell { entity, tone, .. } =
                    self.timer_cell(entry.offset, entry.slot >= read_time);
                let tone = if tone == Tone::Tentative { Tone::Solid } else { tone };
                let label = entity.unwrap_or_default().into();
                let previous = entry.previous.map_or(-1, i64::from).into();
                TableRow {
                    entity,
                    values: vec![place.into(), label, Arg::Instant(entry.slot), previous],
                    tone,
                    action: None,
                }
            },
        );
        view.panels.push(Panel::stored("panel.timer-log", "TimerLog", log));

        let records = self.disk.store.end(Queue::Timer) as usize;
        let topic = Lane::tail(records, |offset| {
            self.timer_cell(offset as u32, offset as u32 >= pointers.offset)
        });
        let topic = topic.cursor("cursor.timer-checkpoint", wheel.checkpoint.offset.into());
        view.panels.push(Panel::stored(
            "panel.timer-topic",
            "rmq_sys_wheel_timer",
            Body::Lanes(vec![topic]),
        ));

        let write_time = Arg::Instant(self.write_time(peek.wall(), config.precision));
        let figures = Body::Figures(vec![("figure.current-slot", write_time)]);
        view.panels.push(Panel::in_memory("panel.timer-pointer", "currWriteTimeMs", figures));
    }

    fn timer_cell(&self, offset: u32, is_waiting: bool) -> Cell {
        let timer = self.timer_record(offset);
        let key = timer.stored.message.key;
        let is_gone =
            self.disk.store.get(Queue::Timer, offset).is_some_and(|record| self.is_deleted(record));
        let tone = if timer.deletes || is_gone {
            Tone::Void
        } else if is_waiting {
            Tone::Tentative
        } else {
            Tone::Spent
        };
        let allows_recall = self.config.timer.is_some_and(|config| config.allows_recall);
        let action = (tone == Tone::Tentative && allows_recall).then(|| Action::on(RECALL, key));
        Cell { badge: (timer.rolls > 0).then(|| timer.rolls.into()), action, ..Cell::of(key, tone) }
    }
}

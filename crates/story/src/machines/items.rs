//! Cells, rows and routines as items that keep their keys from step to step.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view as sim;
use halfwheel_view::head::{Item, Lane, Note};
use halfwheel_view::state::Tone;
use halfwheel_view::{Entity, Millis};

use crate::Localizer;

/// The cursor of a queue whose items move up as its head leaves, and so have no offsets.
const HEAD: &str = "cursor.head";

/// The columns that say most about a row, the best first.
const NOTED_COLUMNS: [&str; 7] =
    ["status", "state", "result", "expires", "score", "deliverAt", "column.due"];

pub fn tone(tone: sim::Tone) -> Tone {
    match tone {
        sim::Tone::Solid => Tone::Solid,
        sim::Tone::Tentative => Tone::Tentative,
        sim::Tone::Spent => Tone::Spent,
        sim::Tone::Void => Tone::Void,
        sim::Tone::Alert => Tone::Alert,
    }
}

pub fn entity(localizer: Localizer, entity: EntityId) -> Entity {
    Entity { id: entity.0, label: localizer.cast.entities.label(entity) }
}

/// The short form of a text, if it has one.
pub fn short(localizer: Localizer, key: &str) -> String {
    let words = localizer.words;
    words.try_get(&format!("short.{key}")).unwrap_or_else(|| words.get(key))
}

/// Makes the items of one section.
pub struct Items<'a> {
    localizer: Localizer<'a>,
    /// How far the node's wall clock, by which its instants are given, is ahead of true time.
    clock_ahead: i64,
    /// What each item so far is of, so that two of one order get different keys.
    made: Vec<String>,
}

impl<'a> Items<'a> {
    pub fn new(localizer: Localizer<'a>, clock_ahead: i64) -> Self {
        Self { localizer, clock_ahead, made: Vec::new() }
    }

    fn item(&mut self, of: Option<EntityId>, text: Option<String>) -> Item {
        let entity = of.map(|of| entity(self.localizer, of));
        let text = text.or(entity.as_ref().map(|entity| entity.label.clone())).unwrap_or_default();
        let nth = self.made.iter().filter(|made| **made == text).count();
        self.made.push(text.clone());
        Item { key: format!("{text}#{nth}"), entity, text, ..Item::default() }
    }

    fn note(&self, value: &Arg) -> Note {
        match value {
            Arg::Instant(wall) => Note::EndsAt((wall - self.clock_ahead).max(0) as Millis),
            _ => Note::Text(self.localizer.value(value)),
        }
    }

    pub fn lane(&mut self, lane: &sim::Lane) -> Lane {
        let localizer = self.localizer;
        let name = lane.name.as_ref().map(|name| localizer.value(name));
        let cursors: Vec<_> = lane.cursors.iter().filter(|(key, _)| *key != HEAD).collect();
        let is_log = lane.first > 0 || !cursors.is_empty();
        let mut items = Vec::new();
        for (cell, offset) in lane.cells.iter().zip(lane.first..) {
            let mut item =
                self.item(cell.entity, cell.text.as_ref().map(|text| localizer.value(text)));
            if is_log {
                item.key = format!("{}@{offset}", name.as_deref().unwrap_or_default());
            }
            item.tone = tone(cell.tone);
            match &cell.badge {
                Some(due @ Arg::Instant(_)) => item.note = self.note(due),
                Some(Arg::Number(0)) | None => {}
                Some(badge) => item.badge = Some(localizer.value(badge)),
            }
            items.push(item);
        }
        let cursor = |(key, offset): &(&str, u64)| {
            (short(localizer, key), offset.saturating_sub(lane.first) as u32)
        };
        let cursors = cursors.into_iter().map(cursor).collect();
        Lane { name, items, unlisted: lane.first, is_log, cursors }
    }

    /// In a database, a tentative row is locked. It is an update if the same order has a committed
    /// row with a status.
    pub fn rows(
        &mut self,
        columns: &[&str],
        rows: &[sim::TableRow],
        total: usize,
        has_locks: bool,
    ) -> Lane {
        let position = |name: &str| columns.iter().position(|column| *column == name);
        let noted = NOTED_COLUMNS.into_iter().find_map(position);
        let counted = position("deducted");
        let mut items: Vec<Item> = Vec::new();
        // A row with no deduction says nothing, and a log of states shows only the last of each.
        let is_telling = |row: &&sim::TableRow| match counted {
            Some(column) => row.values[column] != Arg::Number(0),
            None => row.entity.is_some() || row.tone != sim::Tone::Spent,
        };
        for row in rows.iter().filter(is_telling) {
            let note = match (noted, row.entity) {
                (Some(column), _) => self.note(&row.values[column]),
                _ if counted.is_some() => Note::None,
                _ => self.other_values(row),
            };
            let is_locked = has_locks && row.tone == sim::Tone::Tentative;
            let is_same_order = |item: &&mut Item| {
                item.entity.as_ref().map(|entity| entity.id) == row.entity.map(|entity| entity.0)
            };
            let committed = items.iter_mut().find(is_same_order);
            if let Some(committed) = committed.filter(|_| is_locked && columns.len() > 1) {
                committed.is_locked = true;
                if let (Note::Text(old), Note::Text(new)) = (&mut committed.note, note)
                    && *old != new
                {
                    *old += &format!(" →{new}");
                }
                continue;
            }
            let own_name = row.values.first().filter(|_| row.entity.is_none());
            let item = self.item(row.entity, own_name.map(|name| self.localizer.value(name)));
            let count = counted.map(|column| &row.values[column]);
            let badge = count.filter(|count| **count != Arg::Number(1));
            let badge = badge.map(|count| format!("×{}", self.localizer.value(count)));
            items.push(Item { note, badge, tone: tone(row.tone), is_locked, ..item });
        }
        let unlisted = total.saturating_sub(rows.len()) as u64;
        let is_log = !items.iter().any(|item| matches!(item.note, Note::EndsAt(_)));
        Lane { name: None, items, unlisted, is_log, cursors: Vec::new() }
    }

    fn other_values(&self, row: &sim::TableRow) -> Note {
        let values: Vec<_> =
            row.values.iter().skip(1).map(|value| self.localizer.value(value)).collect();
        if values.is_empty() { Note::None } else { Note::Text(values.join(" ")) }
    }

    /// Each routine is noted with the innermost of its steps that has a name in words. One that has
    /// none is left out if its order is there already, or it would look like a duplicate message.
    pub fn routines(&mut self, node: &sim::NodeView) -> Lane {
        let (localizer, routines) = (self.localizer, &node.routines);
        let step_of = |routine: &sim::RunningRoutine| {
            routine.steps.iter().rev().find_map(|step| localizer.step_name(node.id, step))
        };
        let steps: Vec<_> = routines.iter().map(step_of).collect();
        let mut items = Vec::new();
        for (index, routine) in routines.iter().enumerate() {
            let stands_for_it = |other: usize| {
                routines[other].entity == routine.entity
                    && (steps[other].is_some() || other < index)
            };
            if steps[index].is_some() || !(0..routines.len()).any(stands_for_it) {
                let note = steps[index]
                    .as_ref()
                    .map_or(Note::None, |step| Note::Text(step.replace('`', "")));
                items.push(Item { note, ..self.item(Some(routine.entity), None) });
            }
        }
        Lane { items, ..Lane::default() }
    }
}

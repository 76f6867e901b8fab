//! Counts the rounds of a retry in place of recording them, so that a run which goes round a
//! million times takes little memory, and its story still has the right count and what came after.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use crate::collections::Map;
use crate::key::KeyWriter;
use crate::trace::{Event, EventDetail, EventId, Fate, Omitted};

/// This many rounds are recorded after each change (a new kind of event, or a node's change of
/// status), which is enough for the story to recognise a loop.
const ROUNDS_RECORDED: u32 = 4;

/// One kind of event of one entity.
struct EventKind {
    digest: u64,
    /// How many have been recorded since the last change.
    recorded: u32,
    last_recorded: EventId,
    omitted: Option<Omitted>,
}

#[derive(Default)]
struct EntityKinds {
    kinds: Vec<EventKind>,
    /// [`RepeatCounter::status_changes`] when this entity's counts were last reset.
    status_changes: u32,
}

#[derive(Default)]
pub(super) struct RepeatCounter {
    /// The kinds of event seen for each entity. The first element is for events about no entity.
    entities: Vec<EntityKinds>,
    /// How many turns have changed a node's status. Each resets the counts of every entity.
    status_changes: u32,
    omitted: Vec<(EventId, Omitted)>,
    /// The indices of the entity and the kind of each event of the current turn.
    current_turn: Vec<(usize, usize)>,
}

fn digest(event: &Event) -> u64 {
    let key = &mut KeyWriter::default();
    (event.node, event.key, discriminant(&event.what)).hash(key);
    match event.what {
        EventDetail::Message { name, to, fate, .. } => {
            (name, to, matches!(fate, Fate::Lost(_))).hash(key)
        }
        EventDetail::Fault { index } => index.hash(key),
        EventDetail::Broken(promise) => promise.hash(key),
        EventDetail::Note { .. } | EventDetail::Status(_) => {}
    }
    key.finish()
}

impl EntityKinds {
    fn reset(&mut self) {
        for kind in &mut self.kinds {
            kind.recorded = 0;
        }
    }

    /// Returns the index of a kind. One that comes for the first time resets the entity's counts.
    fn find_or_add(&mut self, digest: u64) -> usize {
        self.kinds.iter().rposition(|kind| kind.digest == digest).unwrap_or_else(|| {
            self.reset();
            self.kinds.push(EventKind { digest, recorded: 0, last_recorded: 0, omitted: None });
            self.kinds.len() - 1
        })
    }
}

impl RepeatCounter {
    /// Takes in the events of one turn, which are recorded from `first_id` on unless this returns
    /// true.
    pub fn omits(&mut self, events: &[Event], first_id: EventId) -> bool {
        self.status_changes +=
            u32::from(events.iter().any(|event| matches!(event.what, EventDetail::Status(_))));
        self.current_turn.clear();
        for event in events {
            let index = event.entity.map_or(0, |entity| entity.index() + 1);
            if index >= self.entities.len() {
                self.entities.resize_with(index + 1, EntityKinds::default);
            }
            let entity = &mut self.entities[index];
            if entity.status_changes != self.status_changes {
                entity.status_changes = self.status_changes;
                entity.reset();
            }
            let kind = entity.find_or_add(digest(event));
            self.current_turn.push((index, kind));
        }
        let omits = self
            .current_turn
            .iter()
            .all(|&(entity, kind)| self.entities[entity].kinds[kind].recorded >= ROUNDS_RECORDED);
        for ((event, &(entity, kind)), id) in events.iter().zip(&self.current_turn).zip(first_id..)
        {
            let kind = &mut self.entities[entity].kinds[kind];
            if omits {
                let times = kind.omitted.map_or(1, |omitted| omitted.times + 1);
                kind.omitted = Some(Omitted { times, at: event.at, turn: event.turn });
            } else {
                if let Some(omitted) = kind.omitted.take() {
                    self.omitted.push((kind.last_recorded, omitted));
                }
                kind.recorded += 1;
                kind.last_recorded = id;
            }
        }
        omits
    }

    pub fn take_omitted(&mut self) -> Map<EventId, Omitted> {
        let Self { entities, mut omitted, .. } = std::mem::take(self);
        let kinds = entities.into_iter().flat_map(|entity| entity.kinds);
        omitted.extend(kinds.filter_map(|kind| Some((kind.last_recorded, kind.omitted?))));
        omitted.sort_unstable_by_key(|(id, _)| *id);
        let mut by_event = Map::default();
        for (id, omitted) in omitted {
            by_event.insert(id, omitted);
        }
        by_event
    }
}

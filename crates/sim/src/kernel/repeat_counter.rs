//! Counts the rounds of a retry in place of recording them, so that a run which goes round a
//! million times takes little memory, and its story still has the right count and what came after.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use super::KeyWriter;
use crate::collections::Map;
use crate::trace::{Event, EventDetail, EventId, Fate, Omitted};

/// This many rounds are recorded after each piece of news, which is enough for the story to
/// recognise a loop.
const ROUNDS_RECORDED: u32 = 4;

/// One kind of event of one order.
struct EventKind {
    digest: u64,
    /// How many have been recorded since the last news.
    recorded: u32,
    last_recorded: EventId,
    omitted: Option<Omitted>,
}

#[derive(Default)]
struct EntityKinds {
    kinds: Vec<EventKind>,
    /// [`RepeatCounter::status_changes`] when its counts were last reset.
    status_changes: u32,
}

#[derive(Default)]
pub(super) struct RepeatCounter {
    /// The events about no order come first.
    entities: Vec<EntityKinds>,
    /// A node that stops or comes back is news for every order.
    status_changes: u32,
    omitted: Vec<(EventId, Omitted)>,
    /// The order and the kind of each event of the turn in hand.
    found: Vec<(usize, usize)>,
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

    /// A kind that comes for the first time is news.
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
        self.found.clear();
        for event in events {
            let place = event.entity.map_or(0, |entity| entity.index() + 1);
            if place >= self.entities.len() {
                self.entities.resize_with(place + 1, EntityKinds::default);
            }
            let entity = &mut self.entities[place];
            if std::mem::replace(&mut entity.status_changes, self.status_changes)
                != self.status_changes
            {
                entity.reset();
            }
            self.found.push((place, entity.find_or_add(digest(event))));
        }
        let omits = self
            .found
            .iter()
            .all(|&(entity, kind)| self.entities[entity].kinds[kind].recorded >= ROUNDS_RECORDED);
        for ((event, &(entity, kind)), id) in events.iter().zip(&self.found).zip(first_id..) {
            let kind = &mut self.entities[entity].kinds[kind];
            if omits {
                let times = kind.omitted.map_or(1, |omitted| omitted.times + 1);
                kind.omitted = Some(Omitted { times, at: event.at, turn: event.turn });
            } else {
                self.omitted
                    .extend(kind.omitted.take().map(|omitted| (kind.last_recorded, omitted)));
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

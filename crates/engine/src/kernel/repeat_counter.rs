//! Counts the rounds of a retry in place of recording them, so that a run which goes round a million times takes little
//! memory, and its story still has the right count and what came after.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use super::KeyWriter;
use crate::collections::Map;
use crate::trace::{Event, EventId, Fate, Omitted, What};

/// This many rounds are recorded after each piece of news, which is enough for the story to recognise a loop.
const ROUNDS_RECORDED: u32 = 4;

/// One kind of event of one order.
struct Kind {
    digest: u64,
    /// How many have been recorded since the last news.
    recorded: u32,
    last_recorded: EventId,
    omitted: Option<Omitted>,
}

#[derive(Default)]
struct OrderKinds {
    kinds: Vec<Kind>,
    /// [`RepeatCounter::status_changes`] when its counts were last reset.
    status_changes: u32,
}

#[derive(Default)]
pub(super) struct RepeatCounter {
    /// The events about no order come first.
    orders: Vec<OrderKinds>,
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
        What::Message { name, to, fate, .. } => (name, to, matches!(fate, Fate::Lost(_))).hash(key),
        What::Fault { index } => index.hash(key),
        What::Broken(promise) => promise.hash(key),
        What::Note { .. } | What::Status(_) => {}
    }
    key.finish()
}

impl OrderKinds {
    fn reset(&mut self) {
        for kind in &mut self.kinds {
            kind.recorded = 0;
        }
    }

    /// A kind that comes for the first time is news.
    fn find_or_add(&mut self, digest: u64) -> usize {
        self.kinds.iter().rposition(|kind| kind.digest == digest).unwrap_or_else(|| {
            self.reset();
            self.kinds.push(Kind { digest, recorded: 0, last_recorded: 0, omitted: None });
            self.kinds.len() - 1
        })
    }
}

impl RepeatCounter {
    /// Takes in the events of one turn, which are recorded from `first_id` on unless this returns true.
    pub fn omits(&mut self, events: &[Event], first_id: EventId) -> bool {
        self.status_changes += u32::from(events.iter().any(|event| matches!(event.what, What::Status(_))));
        self.found.clear();
        for event in events {
            let place = event.order.map_or(0, |order| order.index() + 1);
            if place >= self.orders.len() {
                self.orders.resize_with(place + 1, OrderKinds::default);
            }
            let order = &mut self.orders[place];
            if std::mem::replace(&mut order.status_changes, self.status_changes) != self.status_changes {
                order.reset();
            }
            self.found.push((place, order.find_or_add(digest(event))));
        }
        let omits = self.found.iter().all(|&(order, kind)| self.orders[order].kinds[kind].recorded >= ROUNDS_RECORDED);
        for ((event, &(order, kind)), id) in events.iter().zip(&self.found).zip(first_id..) {
            let kind = &mut self.orders[order].kinds[kind];
            if omits {
                let times = kind.omitted.map_or(1, |omitted| omitted.times + 1);
                kind.omitted = Some(Omitted { times, at: event.at, turn: event.turn });
            } else {
                self.omitted.extend(kind.omitted.take().map(|omitted| (kind.last_recorded, omitted)));
                kind.recorded += 1;
                kind.last_recorded = id;
            }
        }
        omits
    }

    pub fn take_omitted(&mut self) -> Map<EventId, Omitted> {
        let Self { orders, mut omitted, .. } = std::mem::take(self);
        let kinds = orders.into_iter().flat_map(|order| order.kinds);
        omitted.extend(kinds.filter_map(|kind| Some((kind.last_recorded, kind.omitted?))));
        omitted.sort_unstable_by_key(|(id, _)| *id);
        let mut by_event = Map::default();
        for (id, omitted) in omitted {
            by_event.insert(id, omitted);
        }
        by_event
    }
}

//! Finds the events that an author's `[[caption]] after` and `[[arrow]]` entries name.
//!
//! Matches are counted among all the events of a run, so an entry means the same event whatever is
//! followed or unfolded.

use std::collections::BTreeMap;

use halfwheel_shop::Run;
use halfwheel_shop::settings::figure::{ARROW, ARROW_SHOW, Anchor, CAPTION, EVENT_PREFIX};
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{FaultPoint, PointKind};
use halfwheel_sim::scenario::fault::step_of_line;
use halfwheel_sim::scenario::{Entry, Value};
use halfwheel_sim::trace::{Event, EventDetail, EventId, FaultPointId};

/// What an author has said of one event.
#[derive(Clone, Default, PartialEq)]
pub struct Annotation {
    /// Indices of `[[caption]]`.
    pub captions: Vec<usize>,
    /// Indices of `[[arrow]]`. Where they disagree, the last decides.
    pub arrows: Vec<usize>,
    pub is_shown: bool,
}

#[derive(Default)]
pub struct Annotations {
    by_event: BTreeMap<EventId, Annotation>,
    /// The entries that name no event of this run.
    pub unmatched: Vec<(&'static Anchor, usize)>,
}

impl Annotations {
    pub fn of(run: &Run) -> Self {
        let scenario = run.scenario();
        let mut annotations = Self::default();
        let mut named = BTreeMap::new();
        for anchor in [&CAPTION, &ARROW] {
            for (index, entry) in scenario.entries(anchor.list).iter().enumerate() {
                let Some(name) = scenario.get_in(entry, &anchor.name) else { continue };
                let all = named.entry(name).or_insert_with_key(|name| events_named(run, name));
                let events = chosen(run, anchor, entry, all);
                if events.is_empty() {
                    annotations.unmatched.push((anchor, index));
                }
                for event in events {
                    let annotation = annotations.by_event.entry(event).or_default();
                    if std::ptr::eq(anchor, &CAPTION) {
                        annotation.captions.push(index);
                        annotation.is_shown = true;
                    } else {
                        annotation.arrows.push(index);
                        annotation.is_shown = scenario.get_in(entry, &ARROW_SHOW);
                    }
                }
            }
        }
        annotations
    }

    pub fn get(&self, event: EventId) -> Option<&Annotation> {
        self.by_event.get(&event)
    }
}

/// Those of the events with an entry's name that its `order` and `nth` leave.
fn chosen(run: &Run, anchor: &Anchor, entry: &Entry, all: &[EventId]) -> Vec<EventId> {
    let scenario = run.scenario();
    let order = scenario.get_in(entry, &anchor.order).map(|label| run.cast().entities.find(&label));
    let is_of_order = |id: &EventId| {
        order.is_none_or(|order| order.is_some_and(|order| is_about(run, *id, order)))
    };
    let matches = all.iter().copied().filter(is_of_order);
    let nth = scenario.get_in(entry, &anchor.nth);
    let Some(last) = nth.iter().max() else { return matches.collect() };
    matches.zip(1..=*last).filter(|(_, number)| nth.contains(number)).map(|(id, _)| id).collect()
}

/// A batch is about each order in it.
fn is_about(run: &Run, id: EventId, order: EntityId) -> bool {
    let event = run.event(id);
    let batch =
        super::points::send_point(event).and_then(|point| run.fault_points.get(point as usize));
    event.entity == Some(order)
        || batch.is_some_and(|point| point.entities.as_slice().contains(&order))
}

/// The events that a name stands for. Where a message and a step share it, the arrow is meant.
fn events_named(run: &Run, name: &str) -> Vec<EventId> {
    let those = |is_named: &dyn Fn(&Event) -> bool| -> Vec<EventId> {
        run.events.iter().zip(0..).filter(|(event, _)| is_named(event)).map(|(_, id)| id).collect()
    };
    if let Some(name) = name.strip_prefix(EVENT_PREFIX) {
        return those(&|event| event_name(event) == name);
    }
    let messages = those(&|event| message_name(event) == Some(name));
    if messages.is_empty() { events_of_step(run, name) } else { messages }
}

/// One event for each time that a step is taken: the first that is told, or else the first.
fn events_of_step(run: &Run, name: &str) -> Vec<EventId> {
    let mut by_point = BTreeMap::new();
    for (event, id) in run.events.iter().zip(0..) {
        let Some((point_id, point)) = step_of(run, event) else { continue };
        let is_on_line = || {
            event
                .code
                .is_some_and(|code| name.starts_with("line:") && step_of_line(code.line) == name)
        };
        if point.name == name || point.aliases.contains(&name) || is_on_line() {
            let first = by_point.entry(point_id).or_insert(id);
            if event.is_told() && !run.event(*first).is_told() {
                *first = id;
            }
        }
    }
    by_point.into_values().collect()
}

fn step_of<'r>(run: &'r Run, event: &Event) -> Option<(FaultPointId, &'r FaultPoint)> {
    let id = super::points::step_point(event)?;
    let is_work = matches!(event.what, EventDetail::Message { .. } | EventDetail::Note { .. });
    let point = run.fault_points.get(id as usize)?;
    (is_work && point.kind == PointKind::Step).then_some((id, point))
}

/// The name by which a fault would know the event's message.
fn message_name(event: &Event) -> Option<&'static str> {
    match event.what {
        EventDetail::Message { name, fault_point: Some(_), .. } => Some(name),
        _ => None,
    }
}

/// What follows [`EVENT_PREFIX`] in the name of an event. Every event has one.
fn event_name(event: &Event) -> &'static str {
    match event.what {
        EventDetail::Fault { .. } => "fault",
        EventDetail::Broken(_) => "breach",
        EventDetail::Status(_) => "status",
        EventDetail::Message { name, .. } => event.key.unwrap_or(name),
        EventDetail::Note { .. } => event.key.unwrap_or("note"),
    }
}

/// A new entry that names this event and no other, by the most readable name that does.
pub fn entry_for(run: &Run, anchor: &'static Anchor, id: EventId) -> Entry {
    let event = run.event(id);
    let known = halfwheel_shop::vocabulary::names(halfwheel_sim::scenario::Vocabulary::Row);
    let names =
        message_name(event).into_iter().chain(step_of(run, event).map(|(_, point)| point.name));
    let names = names.filter(|name| known.contains(name)).map(String::from);
    let order = event.entity.filter(|_| run.cast().entities.len() > 1);
    let place = |name: String| {
        let matches = events_named(run, &name).into_iter();
        let mut matches =
            matches.filter(|other| order.is_none_or(|order| is_about(run, *other, order)));
        Some((name, matches.position(|other| other == id)?))
    };
    let (name, index) = names
        .chain([format!("{EVENT_PREFIX}{}", event_name(event))])
        .find_map(place)
        .expect("an event is among those of its own name");
    let mut entry = Entry::default().with(&anchor.name, Value::Text(name));
    if let Some(order) = order {
        entry.set(&anchor.order.spec, Value::Text(run.cast().entities.label(order)));
    }
    if index > 0 {
        entry.set(&anchor.nth.spec, Value::List(vec![Value::Number(index as i64 + 1)]));
    }
    entry
}

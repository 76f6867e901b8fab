//! What each click does to the scenario. An edit yields the new text, or the reason why there can
//! be none.

use halfwheel_shop::language;
use halfwheel_shop::language::{Problem, parse_value};
use halfwheel_shop::settings::shop::{BROKER, ORDERS};
use halfwheel_shop::settings::timers::TASKS;
use halfwheel_shop::settings::{action, part, shop, timers};
use halfwheel_sim::cast::{EntityId, NodeId, Roster};
use halfwheel_sim::kernel::FaultEffect;
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind};
use halfwheel_sim::scenario::variant::VARIANTS;
use halfwheel_sim::scenario::{Entry, List, Scenario, Spec, Value, fault};
use halfwheel_sim::search::Failure;
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::FaultPointId;
use halfwheel_view::Step;

use super::Session;

/// What a click adds happens on the next multiple of this interval, so that it changes nothing that
/// has been seen.
const GRAIN: Millis = 100;

/// Where the reader should be once an edit has been made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SeekTarget {
    Start,
    At(Millis),
    /// The step at which the last fault takes effect.
    NewFault,
}

pub struct Change {
    pub text: String,
    pub seek_target: SeekTarget,
}

pub type Edited = Result<Change, Problem>;

/// The first instant at which something can be added without changing the past.
pub fn next_instant(now: Millis) -> Millis {
    (now / GRAIN + 1) * GRAIN
}

pub(crate) fn duration(millis: Millis) -> Value {
    Value::Duration(millis as i64)
}

impl Session {
    /// The step that an edit has asked for, in the session of its new text.
    pub fn seek_step(&self, seek_target: SeekTarget) -> Option<Step> {
        match seek_target {
            SeekTarget::Start => Some(0),
            SeekTarget::At(at) => Some(self.timeline.step_at(at)),
            SeekTarget::NewFault => {
                let last = self.written.entries(&FAULTS).len().checked_sub(1)?;
                let sides = self.sides.iter().enumerate();
                let steps = sides
                    .filter_map(|(index, side)| Some(self.step_of(index, side.fault_event(last)?)));
                steps.min()
            }
        }
    }

    fn rewrite(&self, document: &Scenario, seek_target: SeekTarget) -> Edited {
        part::check(&document.with_variant(self.sides[0].variant))?;
        let text = language::write(document);
        language::read(&text)?;
        Ok(Change { text, seek_target })
    }

    pub fn add(&self, list: &'static List, entry: Entry, seek_target: SeekTarget) -> Edited {
        self.add_all(list, &[entry], seek_target)
    }

    /// Adds what the search added to make a failure, which must have been found in the scenario
    /// that is running.
    pub fn add_failure(&self, failure: &Failure) -> Edited {
        if failure.inputs.is_empty() {
            return self.add_all(&FAULTS, failure.added(), SeekTarget::Start);
        }
        let mut document = self.written.clone();
        for list in [&ORDERS, &FAULTS] {
            *document.entries_mut(list) = failure.scenario.entries(list).into();
        }
        self.rewrite(&document, SeekTarget::Start)
    }

    /// Adds entries to a list. Where possible they go at the end of the text, which keeps the
    /// author's comments and layout.
    fn add_all(&self, list: &'static List, entries: &[Entry], seek_target: SeekTarget) -> Edited {
        let mut alone = Scenario::default();
        let mut document = self.explicit(list);
        alone.entries_mut(list).extend_from_slice(entries);
        document.entries_mut(list).extend_from_slice(entries);
        let text: String =
            format!("{}\n\n{}", self.document.text.trim_end(), language::write(&alone))
                .trim_start()
                .into();
        if language::read(&text).is_ok_and(|read| read == document) {
            return Ok(Change { text, seek_target });
        }
        self.rewrite(&document, seek_target)
    }

    /// The document, with the order that a shop has by default written out if `list` is about to
    /// change.
    pub fn explicit(&self, list: &List) -> Scenario {
        let mut document = self.written.clone();
        if list.name == ORDERS.name && document.entries(list).is_empty() {
            document
                .entries_mut(&ORDERS)
                .push(Entry::default().with(&shop::ORDER_ID, Value::Text(Roster::letters(0))));
        }
        document
    }

    pub fn remove(&self, list: &'static List, index: usize, now: Millis) -> Edited {
        let mut document = self.explicit(list);
        if index < document.entries(list).len() {
            document.entries_mut(list).remove(index);
        }
        self.rewrite(&document, SeekTarget::At(now))
    }

    /// Sets a key from a form, or with nothing typed unsets it. `entry` says which, for a key of a
    /// list.
    pub fn set(&self, spec: &'static Spec, entry: usize, typed: &str) -> Edited {
        let list = part::lists().find(|list| list.name == spec.table());
        let mut document = list.map_or_else(|| self.written.clone(), |list| self.explicit(list));
        let is_overridden = document
            .entries(&VARIANTS)
            .get(self.sides[0].variant)
            .is_some_and(|variant| variant.given(spec).is_some());
        let home = match list {
            Some(list) => &mut document.entries_mut(list)[entry],
            None if is_overridden => &mut document.entries_mut(&VARIANTS)[self.sides[0].variant],
            None => &mut document.keys,
        };
        match typed.trim() {
            "" => home.unset(spec),
            typed => home.set(spec, parse_value(spec, typed)?),
        }
        self.rewrite(&document, SeekTarget::Start).or_else(|problem| {
            // A design that needs another broker brings its own.
            document.keys.unset(&BROKER.spec);
            let is_a_design = spec.key == shop::PUBLISH.spec.key;
            self.rewrite(&document, SeekTarget::Start).ok().filter(|_| is_a_design).ok_or(problem)
        })
    }

    fn unused_label(&self) -> Value {
        Value::Text(self.run().cast().entities.unused_label())
    }

    pub fn place_order(&self, now: Millis) -> Edited {
        let at = next_instant(now);
        let entry = Entry::default()
            .with(&shop::ORDER_ID, self.unused_label())
            .with(&shop::ORDER_AT, duration(at));
        self.add(&ORDERS, entry, SeekTarget::At(at))
    }

    pub fn add_task(&self, typed_delay: &str, now: Millis) -> Edited {
        let at = next_instant(now);
        let delay = parse_value(&timers::TASK_DELAY.spec, typed_delay)?;
        let entry = Entry::default()
            .with(&timers::TASK_ID, self.unused_label())
            .with(&timers::TASK_AT, duration(at));
        self.add(&TASKS, entry.with(&timers::TASK_DELAY, delay), SeekTarget::At(at))
    }

    /// The orders that have an entry of their own, and have been placed and neither paid for nor
    /// cancelled.
    pub fn payable(&self, now: Millis) -> Vec<EntityId> {
        let document = self.explicit(&ORDERS);
        let orders = &self.run().cast().entities;
        let is_payable = |order: &EntityId| {
            let entry = &document.entries(&ORDERS)[orders.origin(*order).0];
            let closed = [
                document.get_in(entry, &shop::PAY_AT),
                self.run().report.orders()[order.index()].cancelled_ms,
            ];
            entry.given(&shop::COUNT.spec).is_none()
                && document.get_in(entry, &shop::ORDER_AT) <= now
                && closed.iter().flatten().all(|at| *at > now)
        };
        orders.iter().take(self.run().report.orders().len()).filter(is_payable).collect()
    }

    pub fn pay(&self, order: EntityId, now: Millis) -> Edited {
        let mut document = self.explicit(&ORDERS);
        let at = next_instant(now);
        document.entries_mut(&ORDERS)[self.run().cast().entities.origin(order).0]
            .set(&shop::PAY_AT.spec, duration(at));
        self.rewrite(&document, SeekTarget::At(at))
    }

    /// Takes an action that a panel offers.
    pub fn operate(&self, offer: Entry, now: Millis) -> Edited {
        let at = next_instant(now);
        self.add(&action::ACTIONS, offer.with(&action::AT, duration(at)), SeekTarget::At(at))
    }

    /// Injects a fault at a message or a step. A `length` of `None` makes it permanent.
    pub fn inject_at(
        &self,
        side: usize,
        fault_point: FaultPointId,
        kind: FaultKind,
        length: Option<Millis>,
    ) -> Edited {
        let defaults = FaultEffect::new(kind);
        let by =
            length.filter(|_| kind != FaultKind::Duplicate).map_or(defaults.by, |by| by as i64);
        self.add(
            &FAULTS,
            self.sides[side]
                .run
                .fault_at(fault_point, FaultEffect { by, lasts: length, ..defaults }),
            SeekTarget::NewFault,
        )
    }

    /// Injects a fault on one node, or a partition between two. For a clock, `length` is the jump.
    pub fn inject_on_nodes(
        &self,
        side: usize,
        kind: FaultKind,
        nodes: &[NodeId],
        length: Option<i64>,
        now: Millis,
    ) -> Edited {
        let name = |node: &NodeId| Value::Text(self.sides[side].run.cast().name(*node));
        let mut entry = Entry::default()
            .with(&fault::KIND, kind.into())
            .with(&fault::AT, duration(next_instant(now)));
        entry = match nodes {
            [node] => entry.with(&fault::NODE, name(node)),
            _ => entry.with(&fault::BETWEEN, Value::List(nodes.iter().map(name).collect())),
        };
        if let Some(length) = length {
            entry.set(
                if kind == FaultKind::Clock { &fault::BY.spec } else { &fault::FOR.spec },
                Value::Duration(length),
            );
        }
        self.add(&FAULTS, entry, SeekTarget::NewFault)
    }
}

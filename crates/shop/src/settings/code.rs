//! The keys `code` and `[calls]`, and what the code says of the shop that it runs in.

use std::cell::RefCell;
use std::ops::Deref;
use std::sync::Arc;

use halfwheel_sim::cast::Role;
use halfwheel_sim::scenario::{Part, Refusal, Scenario, Setting, Shape, Spec, Value};
use halfwheel_spring::{
    Client, Compilation, Entry, EntryKind, Listener, Mistake, MistakeKind, Unit, Use,
};

use super::shop::{BROKER, is_shop};
use super::{consumer, part};
use crate::{compiled, promise, role};

pub const ORDER_TOPIC: &str = "ORDER_TOPIC";
/// The argument of a mistake that holds a line of `[calls]` for each call that has no reading.
pub const PROPOSALS: &str = "proposals";
/// The one `@Value` that is no key of a scenario.
pub(crate) const SERVICE_NAME: &str = "spring.application.name";

pub static CODE: Setting<String> = Setting::new("code", Shape::Code).when(is_shop);
pub static CALLS: Setting<Vec<Vec<String>>> = Setting::new("calls", Shape::Table).when(has_code);

pub(super) static PART: Part = Part { settings: &[&CODE.spec, &CALLS.spec], check, ..Part::EMPTY };

pub fn source(scenario: &Scenario) -> Option<&str> {
    let Value::Text(source) = scenario.keys.given(&CODE.spec)? else { return None };
    (is_shop(scenario) && !source.trim_start().is_empty()).then_some(source)
}

pub fn has_code(scenario: &Scenario) -> bool {
    source(scenario).is_some()
}

struct Latest {
    source: String,
    calls: Option<Value>,
    compilation: Arc<Compilation>,
}

thread_local! {
    /// Defaults depend on the code, so a run asks for it in most turns.
    static LATEST: RefCell<Option<Latest>> = const { RefCell::new(None) };
}

/// `None` for a scenario without code, and while there is no compiler.
pub fn compilation(scenario: &Scenario) -> Option<Arc<Compilation>> {
    let source = source(scenario)?;
    let calls = scenario.keys.given(&CALLS.spec);
    LATEST.with_borrow_mut(|latest| {
        if !latest.as_ref().is_some_and(|it| it.source == source && it.calls.as_ref() == calls) {
            let pairs = scenario.get(&CALLS).into_iter();
            let readings: Vec<_> = pairs.map(|pair| (pair[0].clone(), pair[1].clone())).collect();
            let compilation = compiled::get(source, &readings)?;
            *latest = Some(Latest { source: source.into(), calls: calls.cloned(), compilation });
        }
        latest.as_ref().map(|latest| latest.compilation.clone())
    })
}

/// Code that has compiled. It has the built-in entry points too.
#[derive(Clone)]
pub(crate) struct Code(pub Arc<Compilation>);

impl Deref for Code {
    type Target = Unit;

    fn deref(&self) -> &Unit {
        self.0.unit.as_ref().expect("it has compiled")
    }
}

pub(crate) fn own(scenario: &Scenario) -> Option<Code> {
    compilation(scenario).filter(|compilation| compilation.unit.is_ok()).map(Code)
}

pub(crate) fn uses(scenario: &Scenario, wanted: Use) -> bool {
    own(scenario).is_some_and(|code| code.usage.has(wanted))
}

pub(crate) fn defines(scenario: &Scenario, kind: &EntryKind) -> bool {
    own(scenario).is_some_and(|code| code.own_entry(kind).is_some())
}

pub(crate) fn has_jobs(scenario: &Scenario) -> bool {
    defines(scenario, &EntryKind::Job { period: 0, first_after: 0, waits_for_end: false })
}

/// Whether the reader's code has a `@Value` of this setting.
pub(crate) fn reads(scenario: &Scenario, spec: &Spec) -> bool {
    source(scenario).is_some_and(|source| source.contains(&format!("${{{}}}", spec.key)))
}

/// The reader's listener for the service whose settings these are.
pub(crate) fn listener(settings: &Scenario) -> Option<Listener> {
    own(settings)?.listener_of(consumer::name(settings)).map(|(_, listener)| listener.clone())
}

/// The topic that the service whose settings these are consumes.
pub(crate) fn topic(settings: &Scenario) -> Option<String> {
    listener(settings)?
        .topic
        .filter(|_| own(settings).is_some_and(|code| !code.has_lone_listener()))
}

/// The key that a `native` method of the compiled code reads, if it is a `@Value`.
pub(crate) fn key_read_by(host_call: &str) -> Option<String> {
    host_call.strip_prefix("$Settings.").map(|name| name.replace('$', "."))
}

impl Code {
    pub fn own_entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().take_while(|entry| !entry.is_built_in())
    }

    /// The first of this kind, whatever the kind's own values.
    pub fn own_entry(&self, kind: &EntryKind) -> Option<&Entry> {
        self.own_entries().find(|entry| entry.kind.is_like(kind))
    }

    pub fn guarantees(&self) -> impl Iterator<Item = &Entry> {
        self.own_entries().filter(|entry| entry.kind == EntryKind::Guarantee)
    }

    pub fn listeners(&self) -> impl Iterator<Item = (&Entry, &Listener)> {
        self.own_entries().filter_map(|entry| match &entry.kind {
            EntryKind::Consume(listener) => Some((entry, listener)),
            _ => None,
        })
    }

    pub fn has_lone_listener(&self) -> bool {
        self.listeners().count() == 1
    }

    pub fn service_name<'l>(&self, listener: &'l Listener) -> &'l str {
        let group = listener.group.as_deref().filter(|_| !self.has_lone_listener());
        group.unwrap_or(role::name(role::STOCK))
    }

    pub fn listener_of(&self, service: &str) -> Option<(&Entry, &Listener)> {
        self.listeners().find(|(_, listener)| self.service_name(listener) == service)
    }

    /// The client that the code's listeners or sends are written for.
    pub fn client(&self) -> Client {
        let mut clients = self.listeners().map(|(_, listener)| listener.client);
        match clients.find(|client| *client != Client::Any) {
            Some(client) => client,
            None if self.usage.has(Use::Kafka) => Client::Kafka,
            None if self.usage.has(Use::Rabbit) => Client::Rabbit,
            None => Client::Any,
        }
    }

    /// The service that runs an entry point. A guarantee has none.
    pub fn service_of(&self, entry: &Entry, scenario: &Scenario) -> Option<Role> {
        Some(match &entry.kind {
            EntryKind::Guarantee => return None,
            EntryKind::Consume(listener) => {
                consumer::role_of(self.service_name(listener), scenario)
            }
            EntryKind::Job { .. } => {
                let is_sibling = |other: &&Entry| {
                    other.class == entry.class && !matches!(other.kind, EntryKind::Job { .. })
                };
                let siblings = self.own_entries().filter(is_sibling);
                siblings
                    .filter_map(|other| self.service_of(other, scenario))
                    .min()
                    .unwrap_or(role::ORDERS)
            }
            EntryKind::CreateOrder
            | EntryKind::ExecuteLocal
            | EntryKind::CheckLocal
            | EntryKind::Payment => role::ORDERS,
            EntryKind::Timeout | EntryKind::AfterCancel | EntryKind::ResendReleases => {
                role::TIMEOUTS
            }
            EntryKind::Release => role::STOCK,
            EntryKind::Relay | EntryKind::OutboxInsert => role::RELAY,
        })
    }
}

pub fn refusal_of(mistake: &Mistake) -> Refusal {
    let (key, args) = mistake.text();
    let refusal = Refusal::new(key, &CODE.spec).on_line(mistake.line);
    args.into_iter().fold(refusal, |refusal, (name, text)| refusal.with(name, text))
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    let Some(source) = source(scenario) else { return Ok(()) };
    let compilation =
        compilation(scenario).ok_or(Refusal::new("problem.needs-compiler", &CODE.spec))?;
    if let Err(mistakes) = &compilation.unit {
        // The command shows every reading that is missing at once.
        let unread = compilation.foreign_calls.iter().filter(|call| call.is_proposal);
        let table: String =
            unread.map(|call| format!("\n\"{}\" = \"{}\"", call.name, call.reading)).collect();
        return Err(refusal_of(&mistakes[0]).with(PROPOSALS, table));
    }
    let code = Code(compilation);
    let is_known =
        |key: &String| key == SERVICE_NAME || part::settings().any(|spec| spec.key == key);
    let mut keys = code.program.host_calls.iter().filter_map(|call| key_read_by(call));
    if let Some(key) = keys.find(|key| !is_known(key)) {
        let line = source.lines().position(|line| line.contains(&key)).unwrap_or(0) as u32 + 1;
        return Err(refusal_of(&MistakeKind::NoValue(key).at(line)));
    }
    if let Some(extra) = code.guarantees().nth(promise::MAX_OWN) {
        let refusal = Refusal::new("problem.too-many-guarantees", &CODE.spec);
        return Err(refusal.on_line(extra.line).with("most", promise::MAX_OWN));
    }
    check_listeners(&code, scenario)
}

fn check_listeners(code: &Code, scenario: &Scenario) -> Result<(), Refusal> {
    for (entry, listener) in code.listeners().filter(|_| !code.has_lone_listener()) {
        let refuse = |reason| Refusal::new(reason, &CODE.spec).on_line(entry.line);
        let name = code.service_name(listener);
        if code.listener_of(name).is_some_and(|(first, _)| first.line != entry.line) {
            return Err(refusal_of(&MistakeKind::Repeated(entry.method.clone()).at(entry.line)));
        }
        if name != role::name(role::STOCK) && !consumer::is_usable_group(name) {
            return Err(refuse("problem.consumer-group").with("group", name.to_owned()));
        }
        if role::consumer_index(consumer::role_of(name, scenario)) >= Some(role::MAX_CONSUMERS) {
            return Err(refuse("problem.too-many-groups").with("most", role::MAX_CONSUMERS));
        }
        let has_own_topic = listener.topic.as_ref().is_some_and(|topic| topic != ORDER_TOPIC);
        if has_own_topic && !scenario.get(&BROKER).is_rocketmq() {
            return Err(refuse("problem.topics-need-rocketmq"));
        }
    }
    Ok(())
}

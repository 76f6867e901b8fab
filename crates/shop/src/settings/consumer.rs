//! The keys of a `[[consumer]]`: another service on the order topic, with the keys of `[stock]`.

use halfwheel_sim::cast::Role;
use halfwheel_sim::scenario::{Entry, List, Part, Refusal, Scenario, Setting, Spec, Value};
use halfwheel_sim::time::Millis;
use halfwheel_systems::kafka::{CommitMode, Isolation};

use super::shop::uses_broker;
use super::stock::{Dedupe, DedupeBy, KeyPlace, Retry};
use super::{code, stock};
use crate::intern::intern;
use crate::role;

const MAX_ID_LENGTH: usize = 24;
const MAX_GROUP_LENGTH: usize = 64;

pub static CONSUMERS: List = List { name: "consumer", max_entries: role::MAX_CONSUMERS as u32 };
pub static ID: Setting<String> = Setting::text("consumer.id").when(uses_broker);

/// Declares a key for each of the stock service's. It applies where that one would, were the entry the
/// stock service.
macro_rules! like_stock {
    ($($name:ident: $type:ty = $key:literal),+ $(,)?) => {
        $(static $name: Setting<$type> = Setting::like($key, &stock::$name)
            .when(uses_broker)
            .when_entry(|scenario, entry| (stock::$name.spec.applies)(&as_stock(scenario, entry)));)+

        /// Each key of an entry, with the key of `[stock]` that it stands for.
        static PAIRS: &[(&Spec, &Spec)] = &[$((&$name.spec, &stock::$name.spec)),+];

        pub(super) static PART: Part =
            Part { settings: &[&ID.spec, $(&$name.spec),+], lists: &[&CONSUMERS], check };
    };
}

like_stock! {
    DEDUPE: Dedupe = "consumer.dedupe",
    DEDUPE_BY: DedupeBy = "consumer.dedupe_by",
    KEY: KeyPlace = "consumer.key",
    REDIS_TTL: Millis = "consumer.redis_ttl",
    DELETE_ON_ERROR: bool = "consumer.delete_on_error",
    INSTANCES: u32 = "consumer.instances",
    QUEUES: u32 = "consumer.queues",
    THREADS: u32 = "consumer.threads",
    TAKES: Millis = "consumer.takes",
    LOOK_UP: bool = "consumer.look_up",
    EMAIL: bool = "consumer.email",
    UNITS: Option<i64> = "consumer.units",
    MAX_RETRIES: Option<u32> = "consumer.max_retries",
    RETRY: Retry = "consumer.retry",
    WAITS: Vec<Millis> = "consumer.ladder",
    TAGS: String = "consumer.tags",
    INSTANCE_TAGS: Vec<String> = "consumer.instance_tags",
    ORDERED: bool = "consumer.ordered",
    CONSUME_TIMEOUT: Millis = "consumer.consume_timeout",
    OFFSET_COMMIT: CommitMode = "consumer.offset_commit",
    STATIC_MEMBER: bool = "consumer.static_member",
    ISOLATION: Isolation = "consumer.isolation",
}

/// A service that consumes the order topic.
pub struct Service {
    pub role: Role,
    /// The name of its first node, and of its consumer group.
    pub name: &'static str,
    /// The scenario in which the keys of `[stock]` are this service's.
    pub settings: Scenario,
}

/// The key under which a setting is described. One of `[[consumer]]` shares its words with `[stock]`.
pub fn described_as(spec: &Spec) -> &'static str {
    PAIRS.iter().find(|(own, _)| own.key == spec.key).map_or(spec.key, |(_, of_stock)| of_stock.key)
}

/// The entries of `[[consumer]]`, and then one for each further group that the code listens in.
pub(crate) fn entries(scenario: &Scenario) -> Vec<Entry> {
    let mut entries = scenario.entries(&CONSUMERS).to_vec();
    let Some(code) = code::own(scenario) else { return entries };
    for name in code.listeners().map(|(_, listener)| code.service_name(listener)) {
        if name != role::name(role::STOCK)
            && entries.iter().all(|entry| scenario.get_in(entry, &ID) != name)
        {
            entries.push(Entry::default().with(&ID, Value::Text(name.into())));
        }
    }
    entries
}

/// The service with this name, which is `stock` if no entry has it.
pub(crate) fn role_of(name: &str, scenario: &Scenario) -> Role {
    let position = entries(scenario).iter().position(|entry| scenario.get_in(entry, &ID) == name);
    position.map_or(role::STOCK, |index| role::consumer(index.min(role::MAX_CONSUMERS)))
}

/// The name of the service whose settings these are.
pub(crate) fn name(settings: &Scenario) -> &str {
    match settings.keys.given(&ID.spec) {
        Some(Value::Text(id)) => id,
        _ => role::name(role::STOCK),
    }
}

/// The `[[consumer]]` services.
pub fn further_services(scenario: &Scenario) -> Vec<Service> {
    let entries = if uses_broker(scenario) { entries(scenario) } else { Vec::new() };
    let service = |(index, entry)| {
        let mut settings = scenario.clone();
        settings.keys = as_stock(scenario, entry).keys;
        Service {
            role: role::consumer(index),
            name: intern(&scenario.get_in(entry, &ID)),
            settings,
        }
    };
    entries.iter().enumerate().map(service).collect()
}

/// The stock service, and then each `[[consumer]]`.
pub fn services(scenario: &Scenario) -> Vec<Service> {
    let stock =
        Service { role: role::STOCK, name: role::name(role::STOCK), settings: scenario.clone() };
    std::iter::once(stock).chain(further_services(scenario)).collect()
}

/// Whether this holds of the stock service's settings or of any `[[consumer]]`'s.
pub(crate) fn any_service(scenario: &Scenario, holds: fn(&Scenario) -> bool) -> bool {
    holds(scenario)
        || scenario.entries(&CONSUMERS).iter().any(|entry| holds(&as_stock(scenario, entry)))
}

/// A key that the entry leaves out has its default, and not the stock service's value. The queues are
/// the topic's, and so the same for all. The lists are left out, since they may be long.
fn as_stock(scenario: &Scenario, entry: &Entry) -> Scenario {
    let mut settings =
        scenario.without_entries().with(&ID, Value::Text(scenario.get_in(entry, &ID)));
    for (own, of_stock) in PAIRS.iter().filter(|(own, _)| own.key != QUEUES.spec.key) {
        settings.keys.assign(of_stock, entry.given(own).cloned());
    }
    settings
}

fn is_usable(id: &str) -> bool {
    id.chars().count() <= MAX_ID_LENGTH && !id.contains('.') && is_usable_group(id)
}

/// A name must not be taken for a built-in node, for a service's database, or for a further instance.
pub(super) fn is_usable_group(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('_', "-");
    let suffix = name.rsplit_once('-').map(|(_, suffix)| suffix);
    let has_suffix = suffix.is_some_and(|suffix| suffix == "db" || suffix.parse::<u32>().is_ok());
    let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '.');
    (1..=MAX_GROUP_LENGTH).contains(&name.chars().count())
        && is_word
        && !has_suffix
        && name != "outside"
        && !role::NAMES.contains(&name.as_str())
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    scenario.require(&CONSUMERS, &ID.spec)?;
    let mut ids = Vec::new();
    for (index, entry) in scenario.entries(&CONSUMERS).iter().enumerate() {
        let refuse = |reason, spec| Refusal::new(reason, spec).in_entry(index);
        let id = scenario.get_in(entry, &ID);
        if !is_usable(&id) {
            return Err(refuse("problem.consumer-id", &ID.spec).with("most", MAX_ID_LENGTH));
        }
        let folded = id.to_ascii_lowercase().replace('_', "-");
        if ids.contains(&folded) {
            return Err(refuse("problem.same-consumer-id", &ID.spec).with("id", id));
        }
        ids.push(folded);
        let queues = scenario.get(&stock::QUEUES);
        if entry.given(&QUEUES.spec).is_some() && scenario.get_in(entry, &QUEUES) != queues {
            return Err(
                refuse("problem.queues-belong-to-the-topic", &QUEUES.spec).with("queues", queues)
            );
        }
        let checks = [stock::check_service, super::rabbitmq::PART.check, super::pulsar::PART.check];
        let settings = as_stock(scenario, entry);
        if let Err(refusal) = checks.iter().try_for_each(|check| check(&settings)) {
            let own = PAIRS.iter().find(|(_, of_stock)| of_stock.key == refusal.spec.key);
            return Err(
                Refusal { spec: own.map_or(&ID.spec, |(own, _)| own), ..refusal }.in_entry(index)
            );
        }
    }
    Ok(())
}

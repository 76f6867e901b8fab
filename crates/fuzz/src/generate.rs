//! Whole scenarios from a seed.

use std::sync::LazyLock;

use halfwheel_shop::language;
use halfwheel_shop::settings::common::{FORMAT, KIND, Kind, LATENCY, SETTLE, UNTIL};
use halfwheel_shop::settings::part;
use halfwheel_shop::settings::shop::{
    BROKER, BrokerProduct, DELAY, Delay, PUBLISH, Publish, uses_broker,
};
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::scenario::variant::VARIANTS;
use halfwheel_sim::scenario::{Entry, List, Scenario, Shape, Spec, Value};
use halfwheel_sim::time::MINUTE;
use halfwheel_story::starts::STARTS;

use crate::edit::{is_valid, try_edit};
use crate::faults;
use crate::faults::FaultMix;
use crate::rng::Rng;

/// A starting point with more orders or tasks than this is a load test, and too slow to vary.
const MAX_ORDERS: u32 = 40;
/// How often a random entry is drawn before its list is left as it is.
const TRIES: usize = 12;

/// Shops in which something can never succeed, and is retried by a layer that has no limit.
const ENDLESS_RETRIES: [&str; 8] = [
    "stock.units = 0\nreconcile.every = '1m'",
    "stock.units = 0\npublish = 'outbox'\noutbox.confirm = true",
    "stock.units = 0\npublish = 'write-then-send'\nbroker = 'pulsar'",
    "stock.units = 0\npublish = 'outbox'\nbroker = 'kafka'\noutbox.confirm = true",
    "publish = 'none'\n\
     delay = 'ttl-dlx'\n\
     timeouts.after = '5s'\n\
     fault = [{ kind = 'crash', node = 'orders-db', at = '1s' }]",
    "publish = 'write-then-send'\n\
     broker = 'rabbitmq'\n\
     rabbitmq.queue_type = 'classic'\n\
     fault = [{ kind = 'crash', node = 'stock-db' }]",
    "delay = 'wheel'\n\
     timeouts.after = '5s'\n\
     fault = [{ kind = 'crash', node = 'stock', at = '1s' }]",
    "publish = 'tcc'\nfault = [{ kind = 'drop', message = 'confirm', nth = 'all' }]",
];

pub fn endless_retries() -> Vec<Scenario> {
    ENDLESS_RETRIES
        .iter()
        .map(|text| language::read(text).expect("an endless retry is valid"))
        .collect()
}

/// Every design with every broker and delay that it can have.
pub fn pairings() -> Vec<Scenario> {
    let mut pairings = Vec::new();
    for publish in Publish::ALL {
        for delay in Delay::ALL {
            let shop = Scenario::default().with(&PUBLISH, *publish).with(&DELAY, *delay);
            if uses_broker(&shop) {
                pairings.extend(
                    BrokerProduct::ALL.iter().map(|broker| shop.clone().with(&BROKER, *broker)),
                );
            } else {
                pairings.push(shop);
            }
        }
    }
    pairings.retain(is_valid);
    pairings
}

/// The starting points reach states that chance seldom does, such as a well-formed Kafka
/// transaction.
fn starting_points() -> Vec<Scenario> {
    let documents =
        STARTS.iter().map(|start| language::read(start.text).expect("a starting point is valid"));
    let variants = |document: Scenario| {
        (0..document.variants().len().max(1)).map(move |index| document.with_variant(index))
    };
    documents
        .flat_map(variants)
        .filter(|start| halfwheel_shop::world(start).cast().entities.len() <= MAX_ORDERS)
        .collect()
}

/// The same seed gives the same scenario until a setting or a starting point is added.
pub fn scenario(seed: u64) -> Scenario {
    static PAIRINGS: LazyLock<Vec<Scenario>> = LazyLock::new(pairings);
    static STARTING_POINTS: LazyLock<Vec<Scenario>> = LazyLock::new(starting_points);
    static ENDLESS: LazyLock<Vec<Scenario>> = LazyLock::new(endless_retries);
    let mut rng = Rng::new(!seed);
    let base = match rng.below(10) {
        0..3 => rng.pick(&PAIRINGS).clone(),
        3 => Scenario::default(),
        4 => rng.pick(&ENDLESS).clone(),
        5 => Scenario::default().with(&KIND, *rng.pick(Kind::ALL)),
        _ => rng.pick(&STARTING_POINTS).clone(),
    };
    varied(base, seed)
}

/// Adds random settings, entries and faults. The keys that `base` gives are kept.
pub fn varied(mut base: Scenario, seed: u64) -> Scenario {
    let rng = &mut Rng::new(seed);
    base.keys.set(&SETTLE.spec, Value::Duration(3 * MINUTE as i64));
    let odds = *rng.pick(&[2, 4, 8]);
    // The second round reaches the settings that the first has made relevant.
    for spec in part::settings().chain(part::settings()).filter(|spec| list_of(spec).is_none()) {
        let is_drastic =
            [&KIND.spec, &UNTIL.spec, &LATENCY.spec].iter().any(|known| known.key == spec.key);
        let changes_runs = spec.key != FORMAT.spec.key
            && !["search", "homework"].contains(&spec.table())
            && !matches!(spec.shape, Shape::Code);
        if changes_runs
            && (spec.applies)(&base)
            && base.keys.given(spec).is_none()
            && rng.one_in(if is_drastic { 30 } else { 2 * odds })
        {
            let value = rng.value(spec.shape);
            try_edit(&mut base, |scenario| scenario.keys.set(spec, value));
        }
    }
    for list in part::lists().filter(|list| ![FAULTS.name, VARIANTS.name].contains(&list.name)) {
        let room = list.max_entries as usize - base.entries(list).len();
        for _ in 0..rng.below(4).min(room) {
            (0..TRIES).any(|_| {
                let entry = entry(list, &base, rng);
                entry.iter().next().is_some()
                    && try_edit(&mut base, |scenario| scenario.entries_mut(list).push(entry))
            });
        }
    }
    faults::add(base, FaultMix::Any, rng)
}

/// Adds only faults.
pub fn faulted(base: Scenario, mix: FaultMix, seed: u64) -> Scenario {
    faults::add(base, mix, &mut Rng::new(seed))
}

fn list_of(spec: &Spec) -> Option<&'static List> {
    part::lists().find(|list| list.name == spec.table())
}

fn entry(list: &List, scenario: &Scenario, rng: &mut Rng) -> Entry {
    let mut entry = Entry::default();
    for spec in
        part::settings().filter(|spec| spec.table() == list.name && (spec.applies)(scenario))
    {
        if rng.one_in(2) {
            entry.set(spec, rng.value(spec.shape));
        }
    }
    entry
}

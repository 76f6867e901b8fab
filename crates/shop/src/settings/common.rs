//! The keys that every kind of scenario has.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Setting};
use halfwheel_sim::time::{HOUR, Millis};

pub(crate) const MAX_INSTANCES: i64 = 32;
pub(crate) const NEWEST_FORMAT: i64 = 1;

choices! {
    pub enum Kind { Shop = "shop", Timers = "timers", Kafka = "kafka" }
}

pub static FORMAT: Setting<u32> = Setting::number("format", 1, NEWEST_FORMAT).or(1);
pub static TITLE: Setting<Option<String>> = Setting::text("title");
pub static KIND: Setting<Kind> = Setting::choice("kind", Kind::NAMES);
pub static UNTIL: Setting<Option<Millis>> = Setting::duration("until");
pub static SETTLE: Setting<Millis> = Setting::duration("settle").or(6 * HOUR);

pub static LATENCY: Setting<Millis> =
    Setting::duration("latency").or(5).when(|scenario| scenario.get(&KIND) != Kind::Timers);

pub(super) static PART: Part = Part {
    settings: &[&FORMAT.spec, &TITLE.spec, &KIND.spec, &UNTIL.spec, &SETTLE.spec, &LATENCY.spec],
    ..Part::EMPTY
};

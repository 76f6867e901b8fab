//! The keys of `[words]`: an author's names for the business. None of them changes the run.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Bilingual, Part, Refusal, Scenario, Setting, Shape};

/// A longer name would not fit a label, and is repeated in every sentence.
const MAX_CHARS: usize = 40;

choices! {
    pub enum Preset { Shop = "shop", Points = "points", Payments = "payments", Coupons = "coupons", Seats = "seats" }
}

pub static PRESET: Setting<Preset> = Setting::choice("words.preset", Preset::NAMES);
pub static ORDER: Setting<Bilingual> = word("words.order");
pub static STOCK: Setting<Bilingual> = word("words.stock");
pub static DEDUCT: Setting<Bilingual> = word("words.deduct");
pub static GIVE_BACK: Setting<Bilingual> = word("words.give_back");
pub static TOPIC: Setting<Bilingual> = word("words.topic");

// These forms follow from the words above, unless the English is irregular.
pub static ORDERS: Setting<Bilingual> = word("words.orders");
pub static DEDUCTED: Setting<Bilingual> = word("words.deducted");
pub static DEDUCTION: Setting<Bilingual> = word("words.deduction");
pub static GIVEN_BACK: Setting<Bilingual> = word("words.given_back");

const fn word(key: &'static str) -> Setting<Bilingual> {
    Setting::new(key, Shape::Bilingual)
}

pub(super) static PART: Part = Part {
    settings: &[
        &PRESET.spec,
        &ORDER.spec,
        &STOCK.spec,
        &DEDUCT.spec,
        &GIVE_BACK.spec,
        &TOPIC.spec,
        &ORDERS.spec,
        &DEDUCTED.spec,
        &DEDUCTION.spec,
        &GIVEN_BACK.spec,
    ],
    check,
    ..Part::EMPTY
};

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    let is_too_long = |word: &&Setting<Bilingual>| {
        scenario.get(word).0.iter().any(|text| text.chars().nth(MAX_CHARS).is_some())
    };
    let words =
        [&ORDER, &STOCK, &DEDUCT, &GIVE_BACK, &TOPIC, &ORDERS, &DEDUCTED, &DEDUCTION, &GIVEN_BACK];
    match words.into_iter().find(is_too_long) {
        Some(word) => Err(Refusal::new("problem.word-too-long", &word.spec)
            .with("key", word.spec.key)
            .with("most", MAX_CHARS)),
        None => Ok(()),
    }
}

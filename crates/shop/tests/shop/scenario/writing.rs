use halfwheel_shop::language::write;
use halfwheel_shop::settings::common::TITLE;
use halfwheel_shop::settings::part;
use halfwheel_shop::settings::shop::{DELAY, Delay, TIMEOUT_AFTER};
use halfwheel_sim::scenario::{Scenario, Value};
use proptest::prelude::*;

use super::{SAMPLE, read};

#[test]
fn only_what_was_given_is_written_and_in_its_usual_spelling() {
    assert_eq!(write(&read("")), "");
    assert_eq!(write(&read(&SAMPLE.to_uppercase())), SAMPLE.replace("1m30s", "90s"));
}

#[test]
fn a_variant_overrides_its_keys_and_is_written_back() {
    let scenario =
        read(&format!("{SAMPLE}[[variant]]\nname = \"longer\"\ntimeouts.after = \"2m\""));
    let longer = scenario.with_variant(0);
    assert_eq!((scenario.get(&TIMEOUT_AFTER), longer.get(&TIMEOUT_AFTER)), (45_000, 120_000));
    assert_eq!(longer.get(&DELAY), Delay::Wheel);
    assert_eq!(read(&write(&scenario)), scenario);
}

#[test]
fn no_two_settings_share_a_key() {
    let keys: Vec<_> = part::settings().map(|spec| spec.key).collect();
    for (index, key) in keys.iter().enumerate() {
        assert!(!keys[..index].contains(key), "{key}");
    }
}

proptest! {
    #![proptest_config(super::fuzz::seeded(256))]

    #[test]
    fn any_title_reads_back(title in prop::collection::vec(any::<char>(), 0..20)) {
        let scenario = Scenario::default().with(&TITLE, Value::Text(title.into_iter().collect()));
        prop_assert_eq!(read(&write(&scenario)), scenario);
    }
}

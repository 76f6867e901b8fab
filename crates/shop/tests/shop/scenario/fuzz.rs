//! Whatever comes in, the readers answer: with a scenario that can be written back, or a problem
//! that can be shown.

use halfwheel_shop::language::Problem;
use halfwheel_shop::settings::part;
use halfwheel_shop::{language, link};
use halfwheel_sim::scenario::Shape;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::{SAMPLE, read};

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "[", "]", "[[", "]]", "{", "}", "\"", "'", "\"\"\"", "=", ",", ".", "#", "\\", "\\u", "\n", "\r", "\0", " ", "-",
    "0", "1", "9999999999999999999", "0x", "inf", "1979-05-27", "true", "“", "，", "字", "🎡", "\u{feff}", "order", "s",
];
const VALUES: &[&str] =
    &["0", "1", "2", "-1", "true", "\"1s\"", "\"30d\"", "\"all\"", "\"A\"", "[]", "[1, 2]", "{}"];

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn assert_showable(problem: &Problem) {
    if let Some(place) = &problem.place {
        assert!(place.excerpt.get(place.mark.clone()).is_some(), "{problem:?}");
        assert!(place.excerpt.chars().count() < 130, "{problem:?}");
    }
}

fn assert_answered(text: &str) {
    match language::read(text) {
        Ok(scenario) => assert_eq!(read(&language::write(&scenario)), scenario),
        Err(problem) => assert_showable(&problem),
    }
}

/// The text after up to four cuts and insertions.
fn mangled(original: String) -> impl Strategy<Value = String> {
    prop::collection::vec((any::<Index>(), 0..4_usize, select(SCRAPS)), 1..5).prop_map(
        move |edits| {
            let mut text = original.clone();
            for (place, cut, scrap) in edits {
                let start = text.floor_char_boundary(place.index(text.len() + 1));
                text.replace_range(start..text.ceil_char_boundary(start + cut), scrap);
            }
            text
        },
    )
}

/// A line for a real key, with a value that may or may not suit it.
fn line() -> impl Strategy<Value = String> {
    (any::<Index>(), any::<Index>()).prop_map(|(key, value)| {
        let spec = *key.get(&part::settings().collect::<Vec<_>>());
        let value = match spec.shape {
            Shape::Choice(names) => format!("\"{}\"", value.get(names)),
            _ => value.get(VALUES).to_string(),
        };
        if part::lists().any(|list| list.name == spec.table()) {
            format!("{} = [{{ {} = {value} }}]\n", spec.table(), spec.name())
        } else {
            format!("{} = {value}\n", spec.key)
        }
    })
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn a_mangled_file_gets_an_answer(text in mangled(SAMPLE.into())) {
        assert_answered(&text);
    }

    #[test]
    fn a_heap_of_punctuation_gets_an_answer(scraps in prop::collection::vec(select(SCRAPS), 0..30)) {
        assert_answered(&scraps.concat());
    }

    #[test]
    fn real_keys_with_any_values_get_an_answer(lines in prop::collection::vec(line(), 1..4)) {
        assert_answered(&lines.concat());
    }

    #[test]
    fn any_bytes_get_an_answer(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
        language::decode(&bytes).map_or_else(|problem| assert_showable(&problem), assert_answered);
    }

    #[test]
    fn a_mangled_link_gets_an_answer(link in mangled(link::encode(SAMPLE))) {
        link::decode(&link).map_or_else(|problem| assert_showable(&problem), |text| assert_answered(&text));
    }
}

use halfwheel_sim::scenario::duration::{DurationError, parse, print};
use halfwheel_sim::time::MAX_DURATION;
use proptest::prelude::*;

#[test]
fn a_duration_is_read_in_any_usual_spelling() {
    let spellings: [(i64, &[&str]); 7] = [
        (0, &["0", "0.0", "0s", "-0"]),
        (30_000, &["30s", "30 S", " 30 seconds ", "30秒", "30000ms", "+30s", ".5m"]),
        (90_000, &["1m30s", "1m 30s", "1.5min", "1分30秒"]),
        (900_000, &["15m", "15M", "15min", "15分钟", "15 Minutes", "0.25h"]),
        (1_500, &["1.5s", "1.500000000000000s", "1s500ms"]),
        (93_600_000, &["1d2h", "1天2小时", "26个小时"]),
        (-2_000, &["-2s", "- 2s"]),
    ];
    for (millis, texts) in spellings {
        for text in texts.iter() {
            assert_eq!(parse(text), Ok(millis), "{text}");
        }
    }
}

#[test]
fn what_could_mean_two_things_is_not_guessed() {
    for text in ["30", "1.5", "-3"] {
        assert_eq!(parse(text), Err(DurationError::Bare), "{text}");
    }
    for text in [
        "", "s", "1m30", "1s 5s", "30s1m", "1,5s", "1,000ms", "1:30", "1.2.3s", "1e3s", "1 month",
        "--1s",
    ] {
        assert_eq!(parse(text), Err(DurationError::Malformed), "{text}");
    }
    assert_eq!(parse("1.0005s"), Err(DurationError::TooFine));
}

#[test]
fn a_duration_too_long_to_count_does_not_wrap_around() {
    assert_eq!(parse("99999999999999999999999999d23h"), Ok(i64::MAX));
}

#[test]
fn durations_are_printed_short() {
    assert_eq!(
        [0, 50, 60_000, 90_000, 5_400_000, -1_500].map(print),
        ["0s", "50ms", "1m", "90s", "1h30m", "-1s500ms"]
    );
}

proptest! {
    #![proptest_config(super::fuzz::seeded(512))]

    #[test]
    fn a_printed_duration_reads_back(millis in -(MAX_DURATION as i64)..=MAX_DURATION as i64, coarse in 0..6_u32) {
        let millis = millis / 10_i64.pow(coarse) * 10_i64.pow(coarse);
        prop_assert_eq!(parse(&print(millis)), Ok(millis));
    }
}

use halfwheel_shop::language::MAX_BYTES;
use halfwheel_shop::link::{decode, encode};

use super::SAMPLE;

#[test]
fn a_link_gives_back_the_very_text_with_its_comments() {
    let text = format!("# 注释 🎡\r\n{SAMPLE}");
    let fragment = encode(&text);
    assert!(
        fragment
            .strip_prefix("#s=")
            .unwrap()
            .bytes()
            .all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c))
    );
    assert_eq!(decode(&fragment), Ok(text));
    assert_eq!(decode(&encode("")), Ok(String::new()));
}

#[test]
fn a_link_survives_what_a_chat_puts_around_it() {
    let fragment = encode(SAMPLE);
    for after in ["", "\n", ".", ")", "。看看这个", "==", "%20", "&step=3", "thanks"] {
        let link = format!(" https://example.org/notes/?lang=zh{fragment}{after}");
        assert_eq!(decode(&link).as_deref(), Ok(SAMPLE), "{after}");
    }
}

#[test]
fn a_link_cut_anywhere_says_so_and_never_opens_as_less() {
    let fragment = encode(SAMPLE);
    for length in "#s=".len()..fragment.len() {
        assert_eq!(
            decode(&fragment[..length]).map_err(|problem| problem.key),
            Err("problem.link-truncated"),
            "{length}"
        );
    }
}

#[test]
fn a_link_without_a_scenario_or_with_a_damaged_one_says_which() {
    assert_eq!(decode("https://example.org/#step=3").unwrap_err().key, "problem.link-empty");
    assert_eq!(decode("#s=________").unwrap_err().key, "problem.link-damaged");
}

#[test]
fn a_link_may_inflate_to_a_mebibyte_and_no_more() {
    assert_eq!(decode(&encode(&"#".repeat(MAX_BYTES))).map(|text| text.len()), Ok(MAX_BYTES));
    for length in [MAX_BYTES + 1, 3 * MAX_BYTES] {
        assert_eq!(decode(&encode(&"#".repeat(length))).unwrap_err().key, "problem.too-large");
    }
}

#[test]
fn plain_text_is_found_among_other_parameters() {
    assert_eq!(decode("#step=3&t=delay+%3D+%22wheel%22"), Ok("delay = \"wheel\"".into()));
}

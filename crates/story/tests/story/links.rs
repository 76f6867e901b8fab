//! The document that a link names.

use halfwheel_shop::link;
use halfwheel_story::opening::read_link;
use halfwheel_view::address::Fragment;
use halfwheel_view::document::Origin;

/// A browser writes the marks that are not ASCII with percent signs.
const MARKS: [&str; 6] = [".", "。", "%E3%80%82", ")", ").", "）"];

#[test]
fn a_mark_after_a_link_changes_nothing() {
    let packed = link::encode("delay = 'wheel'");
    for mark in MARKS {
        let parse = |link: &str| Fragment::parse(&format!("https://example.org/{link}{mark}"));
        assert_eq!(parse("#start=outbox&step=7").get("step"), Some("7"));
        assert_eq!(parse("#lesson=half-message").get("lesson"), Some("half-message"));
        let start = read_link(&format!("#start=outbox{mark}")).unwrap();
        assert_eq!(start.origin, Origin::Start("outbox".into()));
        assert_eq!(read_link(&format!("{packed}{mark}")).unwrap().text, "delay = 'wheel'");
    }
}

#[test]
fn a_plain_text_keeps_its_last_mark() {
    assert_eq!(read_link("#t=%23+The+end.").unwrap().text, "# The end.");
}

#[test]
fn a_text_with_a_mistake_is_read_so_that_it_can_be_fixed() {
    assert_eq!(read_link("#t=publish+%3D").unwrap().text, "publish =");
    assert_eq!(read_link("#start=nothing").unwrap_err().key, "page.unknown-start");
}

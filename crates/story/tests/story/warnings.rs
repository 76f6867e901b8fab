//! What is said of keys that have no effect.

use halfwheel_shop::language;
use halfwheel_sim::scenario::fault::FaultKind;
use halfwheel_sim::trace::EventDetail;
use halfwheel_story::outline::outline;
use halfwheel_story::starts::STARTS;
use halfwheel_story::warnings;
use halfwheel_text::{Lang, Words};

use crate::{english, open};

fn sentences(text: &str, lang: Lang) -> Vec<String> {
    let words = Words::built_in(lang);
    let found = language::warnings(&language::read(text).unwrap(), text);
    found
        .listed
        .iter()
        .map(|warning| warnings::sentence(&words, warning).with_backticks())
        .collect()
}

#[test]
fn no_starting_point_has_a_warning() {
    let found: Vec<_> =
        STARTS.iter().map(|start| (start.id, sentences(start.text, Lang::En))).collect();
    let warned: Vec<_> = found.iter().filter(|(_, sentences)| !sentences.is_empty()).collect();
    assert!(warned.is_empty(), "{warned:#?}");
}

#[test]
fn a_remedy_reads_as_a_sentence_in_both_languages() {
    let text =
        "publish = 'outbox'\nbroker = 'kafka'\nrocketmq.flush = 'sync'\ntimeouts.lease = '1s'";
    assert_eq!(
        sentences(text, Lang::En),
        [
            r#"`rocketmq.flush` has no effect here. It would apply with `broker = "rocketmq-5"` or `"rocketmq-4"`, or else `delay = "delay-level"` or `"timer-message"`."#,
            r#"`timeouts.lease` has no effect here. It would apply with `delay = "redis-zset"` and `timeouts.claim = "lease"`."#,
        ]
    );
    assert_eq!(
        sentences(text, Lang::Zh)[1],
        r#"`timeouts.lease` 在这个场景里不起作用。生效条件：`delay = "redis-zset"`，且 `timeouts.claim = "lease"`。"#
    );
}

#[test]
fn a_warning_names_its_line() {
    let lines = |text| {
        let outline = outline(&english(open(text)));
        outline.warnings.iter().map(|warning| warning.line).collect::<Vec<_>>()
    };
    assert_eq!(lines("timeouts.after = '30s'"), [Some(1)]);
    assert_eq!(lines("\n\ntimeouts.after = '30s'"), [Some(3)]);
}

#[test]
fn a_fault_made_by_a_click_has_no_warning() {
    let session = open("");
    let sent = session.run().events.iter().find_map(|event| match event.what {
        EventDetail::Message { fault_point, .. } => fault_point,
        _ => None,
    });
    for kind in [FaultKind::Drop, FaultKind::Delay, FaultKind::Duplicate] {
        let text =
            session.inject_at(&session.sides[0], sent.unwrap(), kind, Some(40_000)).unwrap().text;
        assert_eq!(sentences(&text, Lang::En), [""; 0], "{text}");
    }
}

//! What is said of keys that have no effect.

use halfwheel_picture::screen::{chrome, editor};
use halfwheel_picture::starts::STARTS;
use halfwheel_picture::words::Form;
use halfwheel_picture::{Lang, Words, warnings};
use halfwheel_shop::language;
use halfwheel_sim::scenario::fault::FaultKind;
use halfwheel_sim::trace::EventDetail;

use super::open;

fn sentences(text: &str, lang: Lang) -> Vec<String> {
    let words = Words::built_in(lang);
    let found = language::warnings(&language::read(text).unwrap(), text);
    found.listed.iter().map(|warning| warnings::sentence(&words, warning, Form::Terminal)).collect()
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
fn warnings_follow_the_text_even_when_the_run_stays() {
    let words = Words::built_in(Lang::En);
    let mut session = open("timeouts.after = '30s'");
    assert!(editor::status(&words, &session).contains("Line 1:"));
    session.retype("\n\ntimeouts.after = '30s'".into(), 0);
    assert!(editor::status(&words, &session).contains("Line 3:"));
    session.retype("timeouts.after = ".into(), 0);
    assert!(session.warnings().listed.is_empty());
}

#[test]
fn a_fault_made_by_a_click_has_no_warning() {
    let session = open("");
    let sent = session.run.events.iter().find_map(|event| match event.what {
        EventDetail::Message { fault_point, .. } => fault_point,
        _ => None,
    });
    for kind in [FaultKind::Drop, FaultKind::Delay, FaultKind::Duplicate] {
        let text = session.inject_at(sent.unwrap(), kind, Some(40_000)).unwrap().text;
        assert_eq!(sentences(&text, Lang::En), [""; 0], "{text}");
    }
}

#[test]
fn the_readers_words_stay_text() {
    let words = Words::built_in(Lang::En);
    let session = open("action = [{ do = 'replay', order = '<img src=x>' }]");
    for html in
        [editor::status(&words, &session), chrome::first_warning(&words, session.warnings())]
    {
        assert!(html.contains("&lt;img") && !html.contains("<img"), "{html}");
    }
}

//! The filter of the cards, and the code on them.

use halfwheel_shop::settings::code::CODE;
use halfwheel_shop::{language, search};
use halfwheel_sim::scenario::Value;
use halfwheel_sim::search::Verdict;
use halfwheel_text::Lang;
use halfwheel_view::course::filter::matches;

use crate::course;
use crate::learner::baked;

fn found(page: &str, lang: Lang, query: &str) -> Vec<String> {
    let cards = baked(page, lang).steps.into_iter();
    cards.filter(|card| matches(&card.plain_text, query)).map(|card| card.id).collect()
}

#[test]
fn the_words_that_people_search_for_find_their_cards() {
    let cases = [
        ("interview", Lang::Zh, "重复消费", "duplicates"),
        ("interview", Lang::Zh, "消息丢失", "lost"),
        ("interview", Lang::Zh, "延时消息", "precision"),
        ("interview", Lang::Zh, "消息积压", "backlog"),
        ("interview", Lang::Zh, "settopics", "set-topics"),
        ("interview", Lang::En, "Idempotency", "duplicates"),
        ("interview", Lang::En, "message loss", "lost"),
        ("interview", Lang::En, "seata AT", "seata-at"),
        ("myths", Lang::Zh, "重复消费", "msg-id"),
        ("myths", Lang::Zh, "消息丢失", "restart"),
        ("myths", Lang::Zh, "延时消息", "levels"),
        ("glossary", Lang::Zh, "重复消费", "idempotent"),
        ("glossary", Lang::Zh, "消息丢失", "at-least-once"),
        ("glossary", Lang::Zh, "延时消息", "level"),
    ];
    for (page, lang, query, card) in cases {
        assert!(found(page, lang, query).contains(&card.into()), "{page}: {query}");
    }
    assert!(found("interview", Lang::Zh, "量子纠缠").is_empty());
}

#[test]
fn either_spelling_finds_the_same_cards() {
    for (one, other) in [("宕机", "崩溃"), ("Topic", "主题"), ("位点", "位移"), ("延迟", "延时")]
    {
        let cards = found("interview", Lang::Zh, one);
        assert!(!cards.is_empty(), "{one}");
        assert_eq!(cards, found("interview", Lang::Zh, other));
    }
}

#[test]
fn the_java_on_the_cards_holds_under_any_one_fault() {
    let folder = &course().find("interview").unwrap().folder;
    let java = |lang: &str| {
        let path = format!("{}/../../lessons/{folder}{lang}.md", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(path).unwrap();
        let blocks = text.split("```java\n").skip(1);
        blocks.map(|rest| rest.split_once("```").unwrap().0.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(java("en"), java("zh"));
    assert!(java("en").len() >= 6);
    for code in java("en") {
        let is_about_timeouts = code.contains("onTimeout") || code.contains("onRelease");
        let delay = if is_about_timeouts { "timer-message" } else { "none" };
        let settings = format!("stock.dedupe = 'unique-key'\ndelay = '{delay}'");
        let scenario = language::read(&settings).unwrap().with(&CODE, Value::Text(code.clone()));
        let scenario = language::read(&language::write(&scenario)).unwrap();
        for (promise, verdict) in search::start(&scenario, 1).finish().promises {
            assert!(verdict == Verdict::Holds, "{}:\n{code}", promise.name());
        }
    }
}

//! The engine's answers to the requests that open a document.

use std::cell::RefCell;

use halfwheel_text::{Lang, Words, source};
use halfwheel_view::document::{Document, Focus, Follow, Seek};
use halfwheel_view::frame::Frames;
use halfwheel_view::opening::Open;
use halfwheel_view::protocol::{Reply, Speak};
use halfwheel_worker::Engine;

fn open(text: &str) -> Open {
    Open { document: Document { text: text.into(), ..Document::default() }, seek: Seek::Step(0) }
}

fn english() -> Engine {
    Engine::speaking(Words::built_in(Lang::En))
}

#[test]
fn a_long_run_tells_of_its_progress_and_is_made_only_once() {
    let mut engine = english();
    let mut progress_of = |request: Open| {
        let reports = RefCell::new(Vec::new());
        let reply = engine.answer(request.into(), &|events| reports.borrow_mut().push(events));
        (matches!(reply, Reply::Answer(_)), reports.into_inner())
    };
    let mut long = open("order = [{ count = 3000 }]");
    let (is_answered, reports) = progress_of(long.clone());
    assert!(is_answered && reports.len() > 1 && reports.is_sorted(), "{reports:?}");
    assert_eq!(progress_of(open("publish =")), (false, vec![]));
    long.document.focus = Focus { follow: Follow::One("A7".into()), ..Focus::default() };
    long.document.text += " # a comment";
    assert_eq!(progress_of(long), (true, vec![]));
}

#[test]
fn a_mistake_is_refused_with_its_place() {
    let problem = english().ask(open("\npublish = 'nonsense'")).unwrap_err();
    let place = problem.place.unwrap();
    assert_eq!((place.line, &*place.excerpt[1]), (2, "'nonsense'"));
}

#[test]
fn a_fresh_engine_gives_the_frames_that_one_which_opened_the_document_gives() {
    let opened = english().ask(Open { seek: Seek::Step(3), ..open("delay = 'wheel'") }).unwrap();
    let frames = english().ask(Frames { document: opened.document, steps: 2..5 }).unwrap();
    assert_eq!((frames.len(), frames), (3, opened.frames));
}

#[test]
fn another_language_tells_the_same_run() {
    let mut engine = english();
    let english = engine.ask(open("")).unwrap();
    engine.ask(Speak { lang: Lang::Zh, source: source(Lang::Zh).into() }).unwrap();
    let chinese = engine.ask(open("")).unwrap();
    assert_eq!(chinese.outline.steps, english.outline.steps);
    assert!(chinese.frames[0].sides[0].sentence.plain().contains("半消息"));
}

#[test]
fn a_focus_on_an_order_that_the_run_lacks_is_dropped() {
    let mut request = open("");
    request.document.focus.follow = Follow::One("Z".into());
    request.document.variant = 7;
    assert_eq!(english().ask(request).unwrap().document, open("").document);
}

//! The frames of a story.

use halfwheel_story::Session;
use halfwheel_story::starts::STARTS;
use halfwheel_view::frame::{Frame, RowKind};
use halfwheel_view::state::{Status, Tone};

use crate::{english, open, start};

#[test]
fn a_frame_is_the_same_whichever_was_asked_for_before_it() {
    for start in STARTS.iter().step_by(5) {
        let presenter = english(Session::new(&start.document()).unwrap());
        let steps = 0..presenter.session.last_step().min(40) + 1;
        let mut backwards: Vec<_> = steps.clone().rev().map(|step| presenter.frame(step)).collect();
        backwards.reverse();
        assert!(presenter.frames(steps) == backwards, "{}", start.id);
    }
}

#[test]
fn a_gap_ends_in_the_state_just_before_its_step() {
    let presenter = english(open("fault = [{ kind = 'crash', node = 'stock', at = '9s' }]"));
    let frames = presenter.frames(0..u32::MAX);
    let crash = frames.iter().find(|frame| frame.at == 9_000).unwrap();
    let side = &crash.sides[0];
    let RowKind::Fault(Some(machine)) = side.row().unwrap().kind else { panic!("{side:?}") };
    let waiting = side.waiting.as_ref().unwrap();
    assert_eq!((crash.gap.clone().unwrap().end, waiting.at), (9_000, 8_999));
    assert_eq!(waiting.machines[machine as usize].status, Status::Up);
    assert_eq!(side.state.machines[machine as usize].status, Status::Down);
    assert_eq!(side.row().unwrap().stopped, [(machine, Status::Down)]);
    assert!(frames.iter().all(|frame| frame.gap.is_some() == frame.sides[0].waiting.is_some()));
}

/// The label and the sentence of each arrow from the orders database to the timeout service.
fn arrows_to_timeouts(session: Session) -> Vec<(String, String)> {
    let presenter = english(session);
    let id = |machine: u32| &presenter.machines[0][machine as usize].id;
    let mut arrows = Vec::new();
    for frame in presenter.frames(0..u32::MAX) {
        let row = frame.sides[0].row().unwrap();
        if let RowKind::Message { from: Some(from), to, .. } = row.kind
            && id(from) == "orders-db"
            && id(to) == "timeouts"
            && row.at < 1_000
        {
            arrows.push((row.label.clone(), frame.sides[0].sentence.plain()));
        }
    }
    arrows
}

#[test]
fn the_step_that_arms_a_timer_shows_where_the_order_came_from() {
    let arrows = arrows_to_timeouts(start("one-order"));
    assert_eq!(arrows.len(), 1, "{arrows:?}");
    assert_eq!(arrows[0].0, "bucket 5");
    assert!(arrows[0].1.starts_with("The timeout service hears of order A"), "{arrows:?}");
}

#[test]
fn a_row_is_struck_out_at_the_step_that_rolls_it_back() {
    let presenter = english(start("send-inside"));
    let database = presenter.machines[0].iter().position(|machine| machine.id == "orders-db");
    let frames = presenter.frames(0..u32::MAX);
    let tones = |step: usize| -> Vec<_> {
        let sections = &frames[step].sides[0].state.machines[database.unwrap()].sections;
        sections.iter().flat_map(|section| section.content.items()).map(|row| row.tone).collect()
    };
    let is_rollback = |frame: &Frame| frame.sides[0].row().unwrap().label == "roll back";
    let step = frames.iter().position(is_rollback).unwrap();
    assert_eq!([step - 1, step, step + 1].map(tones), [&[Tone::Tentative][..], &[Tone::Void], &[]]);
}

#[test]
fn only_the_last_step_says_that_every_promise_holds() {
    let summaries = |id| -> Vec<_> {
        let frames = english(start(id)).frames(0..u32::MAX);
        frames.iter().map(|frame| frame.sides[0].verdict.clone().unwrap().summary.plain()).collect()
    };
    let broken_later = summaries("slow-transaction");
    assert!(broken_later.contains(&"Consistent so far".into()));
    assert!(!broken_later.contains(&"Every guarantee holds".into()));
    assert_eq!(summaries("all-goes-well").pop().unwrap(), "Every guarantee holds");
}

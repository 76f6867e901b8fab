//! Two variants that share one list of steps.

use halfwheel_story::Session;
use halfwheel_story::apply::apply;
use halfwheel_story::outline::outline;
use halfwheel_story::starts::STARTS;
use halfwheel_view::document::Document;
use halfwheel_view::frame::{Frame, Standing};

use crate::{english, open, start};

fn beside(session: &Session, variant: u32, beside: u32) -> Session {
    Session::new(&Document { variant, beside: Some(beside), ..session.document.clone() }).unwrap()
}

#[test]
fn each_side_keeps_its_own_story_and_both_are_at_one_time() {
    let starts = STARTS.iter().map(|start| Session::new(&start.document()).unwrap());
    for alone in starts.filter(|session| session.written.variants().len() > 1) {
        let title = format!("{:?}", alone.document.origin);
        let presenter = english(beside(&alone, 0, 1));
        let frames = presenter.frames(0..300);
        assert!(frames.is_sorted_by_key(|frame| frame.at), "{title}");
        for (index, side) in presenter.session.sides.iter().enumerate() {
            let rows = frames.iter().filter_map(|frame| {
                frame.sides[index].row().filter(|row| row.step == frame.step).map(|row| row.event)
            });
            let events: Vec<_> = rows.collect();
            let beats = side.story.beats.iter().map(|beat| beat.event);
            assert_eq!(events, beats.take(events.len()).collect::<Vec<_>>(), "{title}");
            let last = presenter.session.timeline.step_of_beat(index, side.story.last_step());
            assert_eq!(last, presenter.session.last_step(), "{title}");
            assert!(frames.iter().all(|frame| frame.sides[index].state.at == frame.at), "{title}");
        }
    }
}

#[test]
fn the_sides_part_at_the_first_step_that_reads_differently() {
    let presenter = english(beside(&start("consumer-crashes"), 0, 1));
    let parting = outline(&presenter).parting.unwrap();
    let reads_alike = |frame: &Frame| frame.sides[0].sentence == frame.sides[1].sentence;
    assert!(parting > 0 && presenter.frames(0..parting).iter().all(reads_alike));
    assert!(!reads_alike(&presenter.frame(parting)));
    let end = presenter.frame(presenter.session.last_step());
    let standings = end.sides.iter().map(|side| side.verdict.as_ref().unwrap().standing);
    assert_eq!(standings.collect::<Vec<_>>(), [Standing::Broken, Standing::Holds]);
}

#[test]
fn variants_that_run_alike_never_part() {
    let alone = open("delay = 'wheel'\nvariant = [{ name = 'a' }, { name = 'b' }]");
    let both = beside(&alone, 0, 1);
    assert_eq!((both.timeline.parting, both.last_step()), (None, alone.last_step()));
}

#[test]
fn a_side_does_not_show_the_state_of_a_step_that_it_has_not_reached() {
    let text = "kind = 'timers'\ntask = [{ delay = '2500ms' }]\n\
        variant = [{ name = 'a', wheel.tick = '1s' }, { name = 'b', wheel.tick = '2s' }]";
    let presenter = english(beside(&open(text), 0, 1));
    let fires = presenter.frames(0..u32::MAX).into_iter().find(|frame| frame.at == 3_000).unwrap();
    let held = |side| {
        let moment = presenter.session.moment(side, fires.step);
        let mut panels = moment.nodes.iter().flat_map(|node| &node.panels);
        panels.find_map(|panel| halfwheel_systems::timers::TimerView::of(&panel.body)).unwrap().held
    };
    assert_eq!([held(0), held(1)], [0, 1]);
}

#[test]
fn a_fault_offered_on_one_side_strikes_both() {
    let text = "variant = [{ name = 'a' }, { name = 'b', orders.check = 'always-rollback' }]";
    let presenter = english(beside(&open(text), 0, 1));
    let frames = presenter.frames(0..u32::MAX);
    let commit =
        frames.iter().find(|frame| frame.sides[1].row().unwrap().label == "COMMIT").unwrap();
    let drop = &commit.sides[1].offers[0].edit;
    let (document, target) = apply(&presenter.session, commit.step, None, drop).unwrap();
    let session = Session::new(&document).unwrap();
    assert_eq!(session.seek_step(target), commit.step);
    let broken = session.sides.iter().map(|side| side.run.report.broken.len());
    assert_eq!(broken.collect::<Vec<_>>(), [0, 1]);
    assert!(session.sides.iter().all(|side| side.run.report.orders()[0].checks_ms == [30_000]));
}

#[test]
fn a_variant_that_is_missing_or_already_shown_is_not_put_beside() {
    let alone = start("consumer-crashes");
    for (variant, other) in [(0, 0), (0, 9), (9, 1)] {
        let session = beside(&alone, variant, other);
        assert_eq!((session.sides.len(), session.document.beside), (1, None));
    }
}

//! Which events become beats.

use halfwheel_picture::session::Session;
use halfwheel_picture::story::{BeatKind, Focus};
use halfwheel_picture::{Lang, Words};
use halfwheel_sim::cast::EntityId;

use crate::{labels, markup, open, wide};

#[test]
fn a_healthy_order_is_five_beats_and_the_end() {
    assert_eq!(open("").story.beats.len(), 6, "{:?}", labels(&open("")));
}

#[test]
fn the_opening_story_stops_on_the_second_orders_commit() {
    let session = Session::opening();
    let beat = session.story.beats[session.invitation().unwrap()];
    let event = beat.event(&session.run).unwrap();
    assert_eq!((event.key, event.entity), (Some("end.commit"), Some(EntityId(1))));
}

#[test]
fn fifteen_checks_fold_into_one_row_and_unfold_again() {
    let mut session =
        open("orders.check = 'always-unknown'\nfault = [{ kind = 'drop', message = 'end' }]");
    let folded = session.story.beats.len();
    let repeat = *session
        .story
        .beats
        .iter()
        .find(|beat| matches!(beat.kind, BeatKind::Repeat { .. }))
        .unwrap();
    assert!(folded < 16, "{:?}", labels(&session));
    session.refocus(Focus { unfolded: vec![repeat.event], ..Focus::default() });
    assert!(session.story.beats.len() >= folded + repeat.folded as usize - 1);
}

#[test]
fn a_crowded_shop_follows_the_order_whose_promise_breaks() {
    let session = open(
        "orders.check = 'always-rollback'\n\
         order = [{ count = 20 }]\n\
         fault = [{ kind = 'drop', message = 'end', order = 'A7' }]",
    );
    assert_eq!(session.focus.follow, Some(EntityId(6)));
}

#[test]
fn the_screen_does_not_grow_with_the_run() {
    let size = |count: u32| {
        let mut session = open(&format!("order = [{{ count = {count} }}]"));
        session.refocus(Focus::default());
        markup(&session, &Words::built_in(Lang::En), session.story.last_step(), &wide())
            .matches('<')
            .count()
    };
    assert!(size(1_000) <= size(100) * 11 / 10);
}

#[test]
fn a_breach_is_told_after_the_write_that_makes_it() {
    let session = open("fault = [{ kind = 'duplicate', message = 'deliver', by = '1s' }]");
    let breach = labels(&session).iter().position(|label| label.starts_with("broken")).unwrap();
    assert!(labels(&session)[breach - 1].contains("deduct"), "{:?}", labels(&session));
    assert_eq!(session.story.step_of(session.story.beats[breach].event), breach);
}

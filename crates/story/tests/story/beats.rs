//! Which events become beats.

use halfwheel_sim::cast::EntityId;
use halfwheel_story::story::BeatKind;
use halfwheel_view::document::{Focus, Follow};
use halfwheel_view::edit::{Edit, FaultKind};
use halfwheel_view::protocol::encode;

use crate::{english, labels, open, refocus, start};

#[test]
fn a_healthy_order_is_five_beats_and_the_end() {
    assert_eq!(open("").story().beats.len(), 6, "{:?}", labels(&open("")));
}

#[test]
fn the_opening_stories_stop_on_their_last_commit_and_offer_to_drop_it() {
    for (id, order) in [("one-order", 0), ("opening", 1)] {
        let presenter = english(start(id));
        let step = presenter.invitation.unwrap();
        let event = presenter.session.beat(0, step).event(presenter.session.run()).unwrap();
        assert_eq!((event.key, event.entity), (Some("end.commit"), Some(EntityId(order))));
        let offer = &presenter.frame(step).sides[0].offers[0];
        assert_eq!(offer.label, "Drop this commit");
        assert!(matches!(offer.edit, Edit::Inject { kind: FaultKind::Drop, .. }));
    }
}

#[test]
fn the_opening_story_counts_down_the_rounds_of_its_one_timeout() {
    let labels = labels(&start(halfwheel_story::starts::OPENING));
    let rounds: Vec<_> = labels.iter().filter(|label| label.starts_with("rounds")).collect();
    assert_eq!(rounds, ["rounds 2 → 1", "rounds 1 → 0"]);
}

#[test]
fn fifteen_checks_fold_into_one_row_and_unfold_again() {
    let session =
        open("orders.check = 'always-unknown'\nfault = [{ kind = 'drop', message = 'end' }]");
    let folded = session.story().beats.len();
    let repeat = *session
        .story()
        .beats
        .iter()
        .find(|beat| matches!(beat.kind, BeatKind::Repeat { .. }))
        .unwrap();
    assert!(folded < 16, "{:?}", labels(&session));
    let session = refocus(&session, Focus { unfolded: vec![repeat.event], ..Focus::default() });
    assert!(session.story().beats.len() >= folded + repeat.folded as usize - 1);
}

#[test]
fn a_crowded_shop_follows_the_order_whose_promise_breaks() {
    let session = open(
        "orders.check = 'always-rollback'\n\
         order = [{ count = 20 }]\n\
         fault = [{ kind = 'drop', message = 'end', order = 'A7' }]",
    );
    assert_eq!(session.sides[0].focus.follow, Some(EntityId(6)));
}

#[test]
fn a_frame_does_not_grow_with_the_run() {
    let size = |count: u32| {
        let session = open(&format!("order = [{{ count = {count} }}]"));
        let presenter =
            english(refocus(&session, Focus { follow: Follow::All, ..Focus::default() }));
        encode(&presenter.frame(presenter.session.last_step())).len()
    };
    assert!(size(1_000) <= size(100) * 12 / 10);
}

#[test]
fn a_breach_is_told_after_the_write_that_makes_it() {
    let session = open("fault = [{ kind = 'duplicate', message = 'deliver', by = '1s' }]");
    let breach = labels(&session).iter().position(|label| label == "deducted twice").unwrap();
    assert!(labels(&session)[breach - 1].contains("deduct"), "{:?}", labels(&session));
    assert_eq!(session.story().step_of(session.story().beats[breach].event), breach);
}

#[test]
fn a_further_services_duplicate_is_not_called_a_deduction() {
    let labels = labels(&start("one-forgets-to-dedupe"));
    assert!(labels.iter().any(|label| label == "applied twice"), "{labels:?}");
    assert!(!labels.iter().any(|label| label == "deducted twice"), "{labels:?}");
}

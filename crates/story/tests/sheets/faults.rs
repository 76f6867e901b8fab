//! The Break sheet.

use halfwheel_story::sheets::fault_menu;
use halfwheel_story::{Session, fault_list};
use halfwheel_view::edit::Edit;
use halfwheel_view::sheet::{FaultMenu, Faults};
use halfwheel_view::{Millis, Step};

use crate::{apply, english, open, start};

fn menu(session: &Session, step: Step, length: Option<Millis>, earlier: &Session) -> FaultMenu {
    let document = session.document.clone();
    let query = Faults { document, step, length, earlier_times: fault_list::times(earlier) };
    fault_menu(session, &english(), &query)
}

#[test]
fn a_message_can_be_delayed_for_the_chosen_time_but_not_for_good() {
    let session = start("all-goes-well", 0);
    let delay = |length| {
        let offers = menu(&session, 2, length, &session).groups.remove(0).offers;
        offers.into_iter().find(|offer| offer.label == "Delay it")
    };
    assert_eq!(delay(None), None);
    let (delayed, _) = apply(&session, 2, &delay(Some(5_000)).unwrap().edit);
    assert!(delayed.document.text.contains(r#"by = "5s""#), "{}", delayed.document.text);
}

#[test]
fn the_recent_steps_are_the_earlier_ones_from_the_latest() {
    let session = start("all-goes-well", 0);
    let steps: Vec<_> = menu(&session, 2, None, &session).recent.iter().map(|one| one.0).collect();
    assert_eq!(steps, [1, 0]);
}

#[test]
fn a_fault_says_when_it_strikes_and_whether_a_change_has_moved_it() {
    let session = open("fault = [{ kind = 'drop', message = 'end' }]");
    let timing = |key: &str, typed: &str| {
        let set = Edit::Set { key: key.into(), entry: 0, typed: typed.into() };
        let (edited, _) = apply(&session, 0, &set);
        let fault = menu(&edited, 0, None, &session).in_force.remove(0);
        (fault.timing.split(" 00:").next().unwrap().to_owned(), fault.is_surprising)
    };
    assert_eq!(timing("stock.dedupe", "look-then-write"), ("strikes at".into(), false));
    assert_eq!(timing("order.at", "3s"), ("moved from".into(), true));
    assert_eq!(timing("publish", "outbox"), ("never strikes".into(), true));
}

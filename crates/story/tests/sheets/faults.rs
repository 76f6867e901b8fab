//! The Break sheet.

use halfwheel_story::sheets::fault_menu;
use halfwheel_story::{Session, fault_list};
use halfwheel_view::Step;
use halfwheel_view::edit::Edit;
use halfwheel_view::sheet::{FaultMenu, Faults};

use crate::{apply, english, open, start};

fn menu(session: &Session, step: Step, earlier: &Session) -> FaultMenu {
    let document = session.document.clone();
    let query = Faults { document, step, earlier_times: fault_list::times(earlier) };
    fault_menu(session, &english(), &query)
}

#[test]
fn a_commit_offers_the_faults_of_its_message() {
    let session = start("all-goes-well", 0);
    let message = menu(&session, 2, &session).groups.remove(0);
    let labels: Vec<_> = message.offers.iter().map(|offer| &*offer.label).collect();
    assert_eq!(message.heading, "This message: COMMIT");
    assert_eq!(labels, ["Drop it", "Delay it", "Duplicate it", "Crash the broker right after"]);
}

#[test]
fn the_recent_steps_are_the_earlier_ones_from_the_latest() {
    let session = start("all-goes-well", 0);
    let steps: Vec<_> = menu(&session, 2, &session).recent.iter().map(|one| one.0).collect();
    assert_eq!(steps, [1, 0]);
}

#[test]
fn a_fault_says_when_it_triggers_and_whether_a_change_has_moved_it() {
    let session = open("fault = [{ kind = 'drop', message = 'end' }]");
    let timing = |key: &str, typed: &str| {
        let set = Edit::Set { key: key.into(), entry: 0, typed: typed.into() };
        let (edited, _) = apply(&session, 0, &set);
        let fault = menu(&edited, 0, &session).in_force.remove(0);
        (fault.timing.split(" 00:").next().unwrap().to_owned(), fault.is_surprising)
    };
    assert_eq!(timing("stock.dedupe", "look-then-write"), ("triggers at".into(), false));
    assert_eq!(timing("order.at", "3s"), ("moved from".into(), true));
    assert_eq!(timing("publish", "outbox"), ("never triggers".into(), true));
}

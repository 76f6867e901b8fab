//! Starting points, orders, promises and causes.

use halfwheel_story::sheets::{causes, find_entities, payable, promises, start_menu};
use halfwheel_story::starts::{self, STARTS};
use halfwheel_view::Entity;
use halfwheel_view::frame::Standing;

use crate::{english, open, start};

fn labels(entities: Vec<Entity>) -> Vec<String> {
    entities.into_iter().map(|entity| entity.label).collect()
}

#[test]
fn the_menu_leads_with_a_dozen_starting_points_and_has_them_all() {
    let menu = start_menu(&english());
    assert_eq!(menu[0].starts.iter().filter_map(|first| starts::find(&first.id)).count(), 12);
    assert_eq!(menu[1..].iter().map(|group| group.starts.len()).sum::<usize>(), STARTS.len());
}

#[test]
fn pay_offers_only_what_can_be_paid_and_otherwise_says_why() {
    let at_the_end = |id| {
        let session = start(id, 0);
        payable(&session, &english(), session.last_step()).map(labels).map_err(|why| why.key)
    };
    assert_eq!(at_the_end("all-goes-well"), Ok(vec!["A".into()]));
    assert_eq!(at_the_end("rollback"), Err("orders.nothing-to-pay"));
    assert_eq!(at_the_end("backlog"), Err("orders.in-bulk"));
}

#[test]
fn an_order_of_many_is_found_by_the_start_of_its_label() {
    let session = open("order = [{ id = 'A', count = 120 }]");
    let found = |typed| labels(find_entities(&session, &english(), typed));
    assert_eq!(found(" a12"), ["A12", "A120"]);
    assert_eq!(found("").len(), 40);
    assert_eq!(found("订"), [""; 0]);
}

#[test]
fn a_broken_promise_comes_first_and_leads_to_the_fault_behind_it() {
    let words = english();
    let session =
        open("orders.check = 'always-rollback'\nfault = [{ kind = 'drop', message = 'end' }]");
    let first = promises(&session, &words, 0, session.last_step()).remove(0);
    assert_eq!((&*first.id, first.standing), ("no-loss", Standing::Broken));
    let chain = causes(&session, &words, 0, first.breaches[0].1);
    let harms: Vec<_> = chain.iter().filter(|cause| cause.is_harm).collect();
    assert!(harms[0].sentence.plain().contains("is lost"));
    assert_eq!(harms[1].event, first.breaches[0].1);
    assert_eq!(causes(&session, &words, 0, u32::MAX), []);
}

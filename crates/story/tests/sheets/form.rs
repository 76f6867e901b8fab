//! The settings form.

use halfwheel_shop::settings::part;
use halfwheel_story::Session;
use halfwheel_story::form::form;
use halfwheel_view::edit::Edit;
use halfwheel_view::form::{Field, Form};

use crate::{apply, english, open, start};

fn form_of(session: &Session) -> Form {
    form(session, &english(), &session.document.text)
}

fn keys<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Vec<&'a str> {
    fields.into_iter().map(|field| field.key.as_str()).collect()
}

#[test]
fn a_shop_leads_with_its_design_and_timers_with_their_wheel() {
    assert_eq!(
        keys(&form_of(&open("")).main),
        ["publish", "broker", "delay", "database", "orders.check", "stock.dedupe"]
    );
    assert_eq!(
        keys(&form_of(&open("kind = 'timers'")).main),
        ["wheel.type", "wheel.tick", "wheel.buckets", "wheel.executor"]
    );
}

#[test]
fn a_key_that_the_scenario_gives_comes_first_and_one_set_in_the_form_keeps_its_place() {
    let session = start("power-cut", 0);
    let set = Edit::Set { key: "rocketmq.check_max".into(), entry: 0, typed: "3".into() };
    let (edited, _) = apply(&session, 0, &set);
    let main = form(&edited, &english(), &session.document.text).main;
    assert!(
        keys(&main).contains(&"rocketmq.flush") && !keys(&main).contains(&"rocketmq.check_max")
    );
}

#[test]
fn every_key_that_applies_has_one_field() {
    let session = open("publish = 'outbox'\ndelay = 'wheel'");
    let form = form_of(&session);
    let advanced = form.advanced.iter().flat_map(|section| &section.fields);
    let listed = keys(form.main.iter().chain(advanced));
    for spec in part::settings().filter(|spec| part::lists().all(|list| list.name != spec.table()))
    {
        let is_wanted = (spec.applies)(session.run().scenario())
            && !["format", "kind", "panels", "code", "calls"].contains(&spec.key)
            && !["words", "homework"].contains(&spec.table());
        let fields = listed.iter().filter(|key| **key == spec.key).count();
        assert_eq!(fields, usize::from(is_wanted), "{}", spec.key);
    }
    assert_eq!(form.entries[0].heading, "Order A");
}

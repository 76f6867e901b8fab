//! The page's search: split between workers, it finds what one search finds.

use halfwheel_shop::{language, search};
use halfwheel_sim::search::Verdict as WholeVerdict;
use halfwheel_story::starts;
use halfwheel_text::{Lang, Words};
use halfwheel_view::document::Document;
use halfwheel_view::edit::{Apply, Edit};
use halfwheel_view::search::{Plan, PlanSearch, Played, Search, Slice, State, Subject, Verdict};
use halfwheel_worker::Engine;

fn engine() -> Engine {
    Engine::speaking(Words::built_in(Lang::En))
}

fn own(text: &str) -> Document {
    Document { text: text.into(), ..Document::default() }
}

fn plan(document: &Document, bounds: &str, played: Option<Played>) -> Plan {
    engine()
        .ask(PlanSearch {
            document: document.clone(),
            bounds: bounds.into(),
            played,
            is_check: false,
        })
        .unwrap()
}

/// Searches as the page does, with an engine for each share. Until the end, nothing may hold.
fn search_in_shares(subject: &Subject, shares: u32) -> Slice {
    let mut engines: Vec<_> = (0..shares).map(|_| engine()).collect();
    let mut rounds = Vec::new();
    loop {
        let mut slices = Vec::new();
        for (engine, share) in engines.iter_mut().zip(0..) {
            let query = Search { subject: subject.clone(), share, shares, rounds: rounds.clone() };
            slices.push(engine.ask(query).unwrap());
        }
        let merged = slices[1..].iter().fold(slices[0].clone(), Slice::merge);
        if merged.state == State::Over {
            return merged;
        }
        assert!(merged.promises.iter().all(|promise| promise.verdict != Verdict::Holds));
        let totals = slices.iter().map(|slice| match slice.state {
            State::Waiting(totals) => Some(totals),
            _ => None,
        });
        rounds.extend(totals.collect::<Option<Vec<_>>>());
    }
}

/// Returns the names of the verdicts.
#[track_caller]
fn assert_agrees(text: &str, faults: u32, shares: u32) -> Vec<&'static str> {
    let subject = plan(&own(text), &faults.to_string(), None).subject;
    let whole = search::start(&language::read(&subject.scenario).unwrap(), faults).finish();
    let merged = search_in_shares(&subject, shares);
    assert_eq!(
        (merged.runs(), merged.promises.len()),
        (whole.runs, whole.promises.len()),
        "{text}"
    );
    for (outcome, (_, verdict)) in merged.promises.iter().zip(&whole.promises) {
        match (&outcome.verdict, verdict) {
            (Verdict::Broken(found), WholeVerdict::Broken(failure)) => {
                assert_eq!(found.scenario, language::write(&failure.scenario), "{text}");
            }
            (Verdict::Holds, WholeVerdict::Holds) | (Verdict::Open, WholeVerdict::Open) => {}
            pair => panic!("{pair:?} in {shares} shares of\n{text}"),
        }
    }
    whole.promises.iter().map(|(_, verdict)| verdict.name()).collect()
}

#[test]
fn shares_agree_with_a_whole_search_at_one_fault() {
    let texts = [
        "stock.dedupe = 'redis-first'",
        "publish = 'send-then-write'",
        "publish = 'outbox'\nstock.dedupe = 'unique-key'\noutbox.select = 'id-cursor'",
        "publish = 'none'\ndelay = 'wheel'\ntimeouts.after = '45s'\ntimeouts.guard = 'none'",
        "publish = 'tcc'",
        "kind = 'kafka'\nprocessor = { inputs = 1, guarantee = 'at-least-once' }",
        "until = '40s'",
        "search.events = 12",
    ];
    let searches = texts.iter().zip([2, 3, 4].into_iter().cycle());
    let verdicts: Vec<_> =
        searches.flat_map(|(text, shares)| assert_agrees(text, 1, shares)).collect();
    assert!(["broken", "holds", "open"].iter().all(|name| verdicts.contains(name)));
}

#[test]
fn shares_agree_with_a_whole_search_where_a_failure_takes_two_faults() {
    let text =
        "stock.dedupe = 'unique-key'\norders.check = 'row-or-rollback'\nsearch.durations = ['90s']";
    for shares in [1, 3] {
        let verdicts = assert_agrees(text, 2, shares);
        assert!(verdicts.contains(&"broken") && verdicts.contains(&"holds"));
    }
}

#[test]
fn a_share_with_no_branch_still_waits_for_the_others() {
    let verdicts = assert_agrees("search.kinds = ['duplicate']\nsearch.durations = ['1s']", 1, 64);
    assert!(verdicts.contains(&"broken"));
}

#[test]
fn a_second_failure_replaces_the_first_and_keeps_a_setting_made_between() {
    let apply = |document, edit| engine().ask(Apply { document, step: 0, at: None, edit }).unwrap();
    let mut document = own("# Mine\npublish = 'write-then-send'\nsearch.durations = ['5s']\n");
    let subject = plan(&document, "1", None).subject;
    let found = search_in_shares(&subject, 2);
    let failures: Vec<_> = found.promises.iter().filter_map(|promise| promise.failure()).collect();
    let first = failures[0].scenario.clone();
    let played = Some(Played { before: subject.scenario.clone(), after: first.clone() });
    document = apply(document, Edit::PlayFailure { scenario: first }).document;
    assert_eq!(plan(&document, "1", played.clone()).subject, subject);

    let setting = Edit::Set { key: "latency".into(), entry: 0, typed: "2ms".into() };
    document = apply(document, setting).document;
    let again = plan(&document, "1", played);
    assert!(again.leaves_out_played && !again.subject.scenario.contains("[[fault]]"));
    let found = search_in_shares(&again.subject, 2);
    let second = found.promises.iter().filter_map(|promise| promise.failure()).nth(1).unwrap();
    let opened = apply(document, Edit::PlayFailure { scenario: second.scenario.clone() });
    let text = &opened.document.text;
    assert!(text.starts_with("# Mine") && text.contains("latency = \"2ms\""), "{text}");
    assert_eq!(
        (opened.outline.faults, language::read(text)),
        (1, language::read(&second.scenario))
    );
}

#[test]
fn a_starting_points_own_fault_is_never_taken_for_a_played_one() {
    let document = starts::find("commit-lost").unwrap().document();
    let played = Played { before: String::new(), after: document.text.clone() };
    let plan = plan(&document, "", Some(played));
    assert!(!plan.leaves_out_played && plan.subject.scenario.contains("[[fault]]"));
}

#[test]
fn the_bounds_are_only_what_the_reader_has_changed() {
    let press = |plan: &Plan, label: &str| {
        let mut choices = plan.faults.iter().chain(&plan.lengths).chain(&plan.kinds);
        choices.find(|choice| choice.label == label).unwrap().bounds.clone()
    };
    let shop = own("search.kinds = ['drop']");
    let longer = press(&plan(&shop, "", None), "20 min").unwrap();
    assert_eq!(longer, "_any.5s.90s.20m");
    assert_eq!(press(&plan(&shop, &longer, None), "20 min").as_deref(), Some(""));
    assert_eq!(press(&plan(&shop, "1", None), "crashes").as_deref(), Some("1__drop.crash"));
    assert_eq!(press(&plan(&shop, "", None), "lost messages"), None);
    assert_eq!(plan(&own("publish = 'outbox'"), &longer, None).subject.bounds, longer);
    assert_eq!(plan(&shop, "9_-5s.soon.99d_nothing", None).subject.bounds, "");
}

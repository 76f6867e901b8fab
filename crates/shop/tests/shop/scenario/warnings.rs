//! Which keys are warned of, where, and with what remedy.

use halfwheel_shop::language;
use halfwheel_shop::language::{Change, Reason, Remedy, Warning};
use halfwheel_sim::scenario::write_value;

use super::read;

/// A warning on one line, as `line key: cause`.
fn brief(warning: &Warning) -> String {
    let cause = match &warning.reason {
        Reason::NeverDeducts(method) => format!("{method} never deducts"),
        Reason::NeverCalled(method) => format!("never calls {method}"),
        Reason::DoesNotApply(remedies) => alternatives(remedies),
        Reason::UnusedList(remedies) => format!("list, {}", alternatives(remedies)),
        Reason::Overridden => "overridden".into(),
        Reason::TitleInVariant => "in a variant".into(),
        Reason::UnknownOrder => format!("no order {}", warning.value),
        Reason::UnknownNode(nodes) => format!("no {} in {}", warning.value, nodes.join(" ")),
        Reason::RenamedAgain => "renamed again".into(),
    };
    format!("{} {}: {cause}", warning.place.as_ref().unwrap().line, warning.spec.key)
}

fn alternatives(remedies: &[Remedy]) -> String {
    let change = |Change { spec, values }: &Change| {
        let values: Vec<_> =
            values.iter().take(2).map(|value| write_value(spec.shape, value)).collect();
        format!("{}={}", spec.key, values.join("|").replace('"', ""))
    };
    let remedies =
        remedies.iter().map(|remedy| remedy.iter().map(change).collect::<Vec<_>>().join(" and "));
    remedies.collect::<Vec<_>>().join(" or ")
}

/// Asserts that each text gets the given warnings. Reports every miss at once.
#[track_caller]
fn assert_warned(cases: &[(&str, &[&str])]) {
    let mut misses = Vec::new();
    for (text, expected) in cases {
        let found: Vec<_> =
            language::warnings(&read(text), text).listed.iter().map(brief).collect();
        if found != *expected {
            misses.push(format!("{text:?}\n  expected {expected:?}\n  found    {found:?}"));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn an_idle_key_is_told_what_would_make_it_apply() {
    assert_warned(&[
        ("timeouts.after = '30s'", &["1 timeouts.after: delay=wheel|wheel-and-zset"]),
        (
            "publish = 'outbox'\nbroker = 'kafka'\nrocketmq.flush = 'sync'",
            &["3 rocketmq.flush: broker=rocketmq-5|rocketmq-4 or delay=delay-level|timer-message"],
        ),
        ("outbox.lease = '1s'", &["1 outbox.lease: publish=outbox and outbox.claim=true"]),
        (
            "rabbitmq.confirms = false",
            &["1 rabbitmq.confirms: broker=rabbitmq and publish=send-then-write|write-then-send"],
        ),
        ("reconcile.older_than = '1s'", &["1 reconcile.older_than: reconcile.every=1m"]),
        ("kind = 'kafka'\nprocessor.takes = '2s'", &["2 processor.takes: processor.inputs=2"]),
        ("kind = 'timers'\nsearch.events = 5", &["2 search.events: kind=shop|kafka"]),
        (
            "publish = 'outbox'\nbroker = 'pulsar'\nstock.queues = 2",
            &["3 stock.queues: broker=rocketmq-5|rocketmq-4"],
        ),
        (
            "orders.answer = 'before-commit'\norders.on_exception = 'rollback'",
            &["2 orders.on_exception: orders.answer=after-commit"],
        ),
    ]);
}

#[test]
fn entries_and_their_keys_are_warned_of() {
    assert_warned(&[
        (
            "kind = 'timers'\n[[task]]\n[[order]]\nat = '1s'\n[[order]]",
            &["3 order.id: list, kind=shop"],
        ),
        ("kind = 'kafka'\n[[action]]\ndo = 'replay'", &["2 action.at: list, kind=shop"]),
        (
            "[[order]]\ncount = 2\nevery = '2s'\n[[order]]\nevery = '2s'",
            &["5 order.every: order.count=2"],
        ),
        ("[[order]]\npay_takes = '2s'", &["2 order.pay_takes: order.pay_at=1m"]),
        ("kind = 'timers'\n[[task]]\ncount = 1\nspread = '2s'", &["4 task.spread: task.count=2"]),
        (
            "[[fault]]\nkind = 'drop'\nmessage = 'end'\nby = '2s'",
            &["4 fault.by: fault.kind=delay|duplicate"],
        ),
        ("[[fault]]\nkind = 'throw'\nstep = 'deduct'\nby = '2s'", &["4 fault.by: fault.kind=slow"]),
        ("[[action]]\ndo = 'fail-over'", &["2 action.do: rocketmq.replication=async|sync"]),
        ("[[action]]\ndo = 'recall'", &["2 action.do: delay=timer-message"]),
        ("[[action]]\ndo = 'replay'\norder = 'Z'", &["3 action.order: no order Z"]),
        (
            "[[rename]]\nnode = 'relay'\nto = 'x'",
            &["2 rename.node: no relay in orders orders-db broker stock stock-db"],
        ),
        (
            "rename = [{ node = 'stock', to = 'x' },\n{ node = 'Stock', to = 'y' }]",
            &["1 rename.node: renamed again"],
        ),
    ]);
}

#[test]
fn a_key_that_is_read_is_not_warned_of() {
    assert_warned(&[
        (
            "format = 1\ntitle = 'a'\n\
             search = { kinds = ['drop'], durations = ['1s'], events = 5 }",
            &[],
        ),
        ("order = [{ pay_at = '1s', pay_takes = '2s' }]", &[]),
        ("kind = 'kafka'\nbroker = 'pulsar'", &[]),
        ("publish = 'none'\ndelay = 'delay-level'\nbroker = 'rocketmq-4'\nstock.threads = 1", &[]),
        ("publish = 'none'\ndelay = 'ttl-dlx'\naction = [{ do = 'replay', order = 'A' }]", &[]),
    ]);
}

#[test]
fn a_key_that_matters_in_any_variant_is_not_idle() {
    let variants = "[[variant]]\nname = 'a'\n[[variant]]\nname = 'b'\npublish = 'outbox'";
    assert_warned(&[
        (&format!("outbox.batch = 5\nrename = [{{ node = 'relay', to = 'x' }}]\n{variants}"), &[]),
        (
            &format!("{variants}\norders.check = 'fence-row'"),
            &["6 orders.check: publish=half-message"],
        ),
        (
            &format!("outbox.batch = 5\n{variants}\noutbox.batch = 6"),
            &["1 outbox.batch: publish=outbox"],
        ),
        ("latency = '1s'\n[[variant]]\nname = 'a'\nlatency = '2s'", &["1 latency: overridden"]),
        ("title = 'x'\n[[variant]]\nname = 'a'\ntitle = 'y'", &["4 title: in a variant"]),
    ]);
}

#[test]
fn a_slip_in_every_entry_is_counted_and_hides_no_other() {
    let text = "[[order]]\nevery = '2s'\n".repeat(5_000) + "[[action]]\ndo = 'recall'";
    let warnings = language::warnings(&read(&text), &text);
    let keys: Vec<_> = warnings.listed.iter().map(|warning| warning.spec.key).collect();
    assert_eq!(keys, ["order.every", "order.every", "order.every", "action.do"]);
    assert_eq!(warnings.unlisted, 4_997);
}

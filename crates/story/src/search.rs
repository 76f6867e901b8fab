//! Puts what a search found into words, for the page and the command alike.

use halfwheel_shop::search::{PAYMENT, SECOND_ORDER};
use halfwheel_sim::cast::Cast;
use halfwheel_sim::scenario::fault::{
    AFTER, AT, BETWEEN, BY, FOR, KIND, MESSAGE, NODE, NTH, ORDER, STEP, line_of_step,
};
use halfwheel_sim::scenario::{Entry, Scenario};
use halfwheel_sim::search::{AddedInput, Bounds, Failure, SearchReport, Verdict};
use halfwheel_sim::time::{HOUR, Millis, SECOND};
use halfwheel_sim::trace::Arg;
use halfwheel_text::{Words, clock, count};
use halfwheel_view::Rich;

use crate::Localizer;

pub fn sign(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Broken(_) => "✕",
        Verdict::Holds => "✓",
        Verdict::Open => "?",
    }
}

/// Says "broken by 2 faults", "holds" or "open".
pub fn verdict(words: &Words, verdict: &Verdict) -> String {
    match verdict.failure() {
        Some(Failure { faults: 0, inputs, .. }) if !inputs.is_empty() => {
            words.get("search.verdict.no-fault-needed")
        }
        Some(Failure { faults: 0, .. }) => words.get("search.verdict.already-broken"),
        Some(Failure { faults, .. }) => {
            words.fill("search.verdict.broken", &[("n", &faults.to_string())])
        }
        None => words.get(&format!("search.verdict.{}", verdict.name())),
    }
}

/// What a search is doing while it adds this many faults to each run.
pub fn round(words: &Words, faults: u32) -> String {
    words.fill(
        if faults == 0 { "search.first-round" } else { "search.round" },
        &[("n", &faults.to_string())],
    )
}

pub fn kinds(words: &Words, bounds: &Bounds) -> String {
    let kinds: Vec<_> = bounds
        .kinds
        .iter()
        .map(|kind| words.get(&format!("search.kind.{}", kind.name())))
        .collect();
    kinds.join(words.lang.pick(", ", "、"))
}

/// The lengths in words. Those that `any_up_to` takes in are not named.
fn lengths(words: &Words, bounds: &Bounds) -> String {
    let duration = |millis: u64| words.duration(millis as i64);
    let any = bounds
        .any_up_to
        .map(|most| words.fill("search.any-length", &[("length", &duration(most))]));
    let listed = bounds.durations.iter().filter(|millis| Some(**millis) > bounds.any_up_to);
    let lengths: Vec<_> = any.into_iter().chain(listed.map(|millis| duration(*millis))).collect();
    lengths.join(words.lang.pick(" or ", "或 "))
}

/// The bounds in a sentence.
pub fn bounds(words: &Words, bounds: &Bounds) -> String {
    let key = if bounds.faults == 0 { "search.no-bounds" } else { "search.bounds" };
    let kinds = kinds(words, bounds);
    let lengths = lengths(words, bounds);
    words.fill(key, &[("n", &bounds.faults.to_string()), ("kinds", &kinds), ("lengths", &lengths)])
}

/// Sentences on what else was added, and on where fewer runs were tried.
pub fn finer_bounds(words: &Words, bounds: &Bounds) -> Vec<String> {
    let inputs = match (bounds.may_add(PAYMENT), bounds.may_add(SECOND_ORDER)) {
        (true, true) => Some("search.inputs.both"),
        (true, false) => Some("search.inputs.payment"),
        (false, true) => Some("search.inputs.order"),
        (false, false) => None,
    };
    let listed_for = match (bounds.faults, bounds.may_add(SECOND_ORDER), bounds.any_up_to) {
        (2.., true, Some(_)) => Some("search.listed.both"),
        (2.., false, Some(_)) => Some("search.listed.more-faults"),
        (1, true, Some(_)) => Some("search.listed.order"),
        (2.., true, None) => Some("search.listed.no-order"),
        _ => None,
    };
    let listed = lengths(words, &Bounds { any_up_to: None, ..bounds.clone() });
    inputs
        .into_iter()
        .chain(listed_for)
        .map(|key| words.fill(key, &[("lengths", &listed)]))
        .collect()
}

/// Sentences that say what was tried, and why any promise is left open.
pub fn coverage(words: &Words, report: &SearchReport) -> Vec<Rich> {
    let runs = count(report.runs);
    let limits = bounds(words, &report.bounds);
    let covered = words.rich("search.covered", &[("runs", &runs), ("bounds", &limits)]);
    let covered = Some(covered).filter(|_| !report.promises.is_empty());
    covered.into_iter().chain(caveats(words, report)).collect()
}

/// The sentences of [`coverage`] that do not depend on the number of runs.
pub fn caveats(words: &Words, report: &SearchReport) -> Vec<Rich> {
    if report.promises.is_empty() {
        return vec![words.rich("search.no-promises", &[])];
    }
    let is_any = |wanted: Verdict| report.promises.iter().any(|(_, verdict)| *verdict == wanted);
    let last = match report.limit {
        Some(limit) if is_any(Verdict::Open) => Some(format!("search.limit.{}", limit.name())),
        None if is_any(Verdict::Holds) => Some("search.holds-within".into()),
        _ => None,
    };
    let events = count(report.bounds.events.into());
    let finer = finer_bounds(words, &report.bounds).into_iter().map(Rich::from);
    finer.chain(last.map(|key| words.rich(&key, &[("events", &events)]))).collect()
}

/// A sentence for each order, payment and fault that the search added.
pub fn added_faults(words: &Words, failure: &Failure) -> Vec<Rich> {
    let scenario = &failure.scenario;
    let world = halfwheel_shop::world(scenario);
    let localizer = Localizer { words, scenario, cast: world.cast() };
    let input = |input: &AddedInput| {
        let key = if input.kind == PAYMENT { "search.input.payment" } else { "search.input.order" };
        localizer.say(key, &[("order", input.entity.into()), ("at", exact_instant(input.at))])
    };
    let faults = failure.added().iter().map(|entry| added_fault(localizer, entry));
    failure.inputs.iter().map(input).chain(faults).collect()
}

/// The clock shows tenths of a second, and a race may need the very millisecond.
fn exact_instant(at: Millis) -> Arg {
    match at % 100 {
        rest @ 1.. if at < HOUR => Arg::Text(format!("{}{rest:02}", clock(at as i64))),
        _ => Arg::instant(at),
    }
}

fn exact_length(words: &Words, length: i64) -> Arg {
    if length % 100 == 0 || length.unsigned_abs() < SECOND {
        return Arg::Duration(length);
    }
    let sign = if length < 0 { "−" } else { "" };
    let seconds = length.unsigned_abs() / SECOND;
    let millis = length.unsigned_abs() % SECOND;
    Arg::Text(format!("{sign}{seconds}.{millis:03} {}", words.get("unit.s")))
}

fn added_fault(localizer: Localizer, entry: &Entry) -> Rich {
    let Localizer { words, scenario, cast } = localizer;
    let mut args = nodes(scenario, entry, cast);
    let length =
        scenario.get_in(entry, &FOR).map(|lasts| lasts as i64).or(scenario.get_in(entry, &BY));
    args.push(("length", exact_length(words, length.unwrap_or(0))));

    let named = [&MESSAGE, &STEP, &AFTER].into_iter().find_map(|key| scenario.get_in(entry, key));
    let nth = scenario.get_in(entry, &NTH).first().copied().filter(|nth| *nth > 1);
    let order = scenario.get_in(entry, &ORDER).filter(|_| cast.entities.len() > 1);
    let mut details: Vec<_> =
        order.iter().map(|order| words.fill("search.of-order", &[("order", order)])).collect();
    details.extend(nth.map(|nth| words.fill("search.nth", &[("nth", &nth.to_string())])));
    let line = named.as_deref().and_then(line_of_step);
    let which = match details.join(words.lang.pick(", ", "，")) {
        details if details.is_empty() && line.is_some() => details,
        // Chinese has a space between a name in Latin letters and what follows, unless that is a
        // bracket.
        details if details.is_empty() => words.lang.pick("", " ").into(),
        details => words.fill("search.which", &[("details", &details)]),
    };
    args.push(("which", Arg::Text(which)));

    let kind = scenario.get_in(entry, &KIND).name();
    args.extend(line.map(|line| ("line", line.into())));
    let key = match (&named, scenario.get_in(entry, &NODE)) {
        _ if line.is_some() => format!("search.line.{kind}"),
        (Some(_), Some(_)) => format!("search.after.{kind}"),
        _ if kind == "duplicate" && length.unwrap_or(0) == 0 => {
            "search.fault.duplicate-at-once".into()
        }
        _ => format!("search.fault.{kind}"),
    };
    args.push(("name", Arg::Text(named.unwrap_or_default())));
    args.push(("at", exact_instant(scenario.get_in(entry, &AT))));
    localizer.say(&key, &args)
}

fn nodes(scenario: &Scenario, entry: &Entry, cast: &Cast) -> Vec<(&'static str, Arg)> {
    let names = scenario.get_in(entry, &NODE).into_iter().chain(scenario.get_in(entry, &BETWEEN));
    ["node", "other"]
        .into_iter()
        .zip(names.filter_map(|name| cast.find(&name)).map(Arg::Node))
        .collect()
}

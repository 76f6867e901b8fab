//! A cell, and the cells that a search fills in.

use halfwheel_shop::language;
use halfwheel_shop::settings::cost::MEASURE;
use halfwheel_shop::settings::search::DURATIONS;
use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::{Scenario, Value};
use halfwheel_sim::search::{Failure, Verdict};
use halfwheel_sim::time::{MINUTE, Millis};
use halfwheel_sim::trace::Arg;
use halfwheel_story::search;
use halfwheel_view::Rich;
use halfwheel_view::compare::CellTone;

use super::{FAULTS, Text};

/// This outage is longer than RocketMQ goes on checking, which the default lengths are not.
const LONG_OUTAGE: Millis = 20 * MINUTE;

pub struct CompareCell {
    pub tone: CellTone,
    pub headline: Text,
    pub note: Text,
    /// The text shown on hovering: the faults of a failure.
    pub hint: Text,
    pub run: Scenario,
}

impl CompareCell {
    pub fn new(tone: CellTone, headline: Text, run: &Scenario) -> Self {
        Self { tone, headline, note: Text::default(), hint: Text::default(), run: run.clone() }
    }

    pub fn figure(value: Arg, run: &Scenario) -> Self {
        Self::new(CellTone::Plain, Text::value(value), run).measured()
    }

    /// Makes the cell's run end by stating the costs and times, so that a reader finds the cell's
    /// number there.
    pub fn measured(self) -> Self {
        Self { run: self.run.with(&MEASURE, Value::Flag(true)), ..self }
    }

    pub fn noting(self, note: Text) -> Self {
        Self { note, ..self }
    }

    fn of_failure(tone: CellTone, headline: Text, failure: &Failure) -> Self {
        let hint = Text::from_fn(|words| {
            let faults = search::added_faults(words, failure);
            faults.iter().map(Rich::plain).collect::<Vec<_>>().join("\n").into()
        });
        Self { hint, ..Self::new(tone, headline, &failure.scenario) }
    }
}

pub fn read(text: &str) -> Scenario {
    language::read(text)
        .unwrap_or_else(|problem| panic!("{problem:?} in a scenario of the Compare page:\n{text}"))
}

pub fn promise_names(promises: &[Promise]) -> Vec<Text> {
    promises.iter().map(|promise| Text::of(&format!("promise.{}.name", promise.name()))).collect()
}

/// A cell for each promise. One that holds is also tried against a single long fault.
pub fn verdicts(scenario: &Scenario, promises: &[Promise]) -> Vec<CompareCell> {
    let usual = halfwheel_shop::search::start(scenario, FAULTS).finish();
    let long =
        scenario.clone().with(&DURATIONS, Value::List(vec![Value::Duration(LONG_OUTAGE as i64)]));
    let long = halfwheel_shop::search::start(&long, 1).finish();
    let cell = |&promise: &Promise| match [&usual, &long]
        .map(|found| found.verdict(promise).expect("it is made"))
    {
        [Verdict::Broken(failure), _] => {
            let key = if failure.faults == 0 { "compare.by-itself" } else { "compare.faults" };
            CompareCell::of_failure(
                CellTone::Bad,
                Text::with(key, &[("n", failure.faults.into())]),
                failure,
            )
        }
        [_, Verdict::Broken(failure)] => {
            let headline =
                Text::with("compare.long-outage", &[("length", Arg::duration(LONG_OUTAGE))]);
            CompareCell::of_failure(CellTone::Caveat, headline, failure)
        }
        [Verdict::Holds, Verdict::Holds] => {
            CompareCell::new(CellTone::Good, Text::of("search.verdict.holds"), scenario)
        }
        [_, Verdict::Holds]
            if halfwheel_shop::search::start(scenario, 1).finish().verdict(promise)
                == Some(&Verdict::Holds) =>
        {
            CompareCell::new(CellTone::Plain, Text::of("compare.one-fault"), scenario)
        }
        _ => CompareCell::new(CellTone::Plain, Text::of("search.verdict.open"), scenario),
    };
    promises.iter().map(cell).collect()
}

/// What [`verdicts`] tries for this scenario.
pub fn bounds(scenario: &Scenario) -> Text {
    let bounds = halfwheel_shop::search::bounds(scenario, FAULTS);
    Text::from_fn(|words| {
        let args = [
            ("bounds", search::bounds(words, &bounds)),
            ("finer", search::finer_bounds(words, &bounds).join(words.lang.pick(" ", ""))),
            ("length", words.duration(LONG_OUTAGE as i64)),
        ];
        let filler = |name: &str| {
            args.iter().find(|(known, _)| *known == name).map(|(_, text)| text.as_str().into())
        };
        words.render("compare.bounds", &filler)
    })
}

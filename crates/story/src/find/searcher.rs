//! One worker's share of a search.

use halfwheel_shop::Run;
use halfwheel_shop::language::{self, Problem};
use halfwheel_shop::search::start_within;
use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::search::{self as sim, RoundTotals, Share};
use halfwheel_sim::trace::{EventDetail, EventId};
use halfwheel_text::{Lang, Words};
use halfwheel_view::search::{Failure, Outcome, Search, Slice, State, Subject, Totals, Verdict};

use super::bounds;
use crate::search;

/// A slice takes about a tenth of a second in a browser, which is often enough to show progress.
const EVENTS_PER_SLICE: u32 = 50_000;

/// Keeps a search between the requests for its slices.
#[derive(Default)]
pub struct Searcher {
    running: Option<Running>,
}

struct Running {
    subject: Subject,
    scenario: Scenario,
    share: Share,
    search: sim::Search,
    /// How many shared rounds have ended.
    rounds: usize,
    lang: Lang,
    /// The failures that have been put into words, since that takes a run of each.
    told: Vec<(sim::Failure, Promise, Failure)>,
}

impl Searcher {
    pub fn advance(&mut self, query: &Search, words: &Words) -> Result<Slice, Problem> {
        let share = Share { index: query.share, of: query.shares };
        let is_same = |running: &Running| {
            (&running.subject, running.share) == (&query.subject, share)
                && running.rounds <= query.rounds.len()
        };
        let running = match self.running.take().filter(is_same) {
            Some(running) => running,
            None => Running::new(&query.subject, share, words.lang)?,
        };
        let running = self.running.insert(running);
        running.advance(&query.rounds);
        let words = crate::wording::of(&running.scenario, words);
        Ok(running.slice(&words))
    }
}

impl Running {
    fn new(subject: &Subject, share: Share, lang: Lang) -> Result<Self, Problem> {
        let scenario = language::read(&subject.scenario)?;
        let bounds = bounds::read(&scenario, &subject.bounds);
        let search = start_within(&scenario, bounds).shared(share);
        Ok(Self {
            subject: subject.clone(),
            scenario,
            share,
            search,
            rounds: 0,
            lang,
            told: Vec::new(),
        })
    }

    fn advance(&mut self, rounds: &[Vec<Totals>]) {
        if let Some(totals) = rounds.get(self.rounds)
            && self.search.totals_to_share().is_some()
        {
            self.search.end_shared_round(&totals.iter().map(received).collect::<Vec<_>>());
            self.rounds += 1;
        }
        self.search.advance(EVENTS_PER_SLICE);
    }

    fn slice(&mut self, words: &Words) -> Slice {
        if std::mem::replace(&mut self.lang, words.lang) != words.lang {
            self.told.clear();
        }
        let report = self.search.report();
        let progress = self.search.progress();
        let state = match self.search.totals_to_share() {
            Some(totals) => State::Waiting(sent(totals)),
            None if self.search.is_over() => State::Over,
            None => State::Working,
        };
        let promises = report.promises.iter();
        Slice {
            state,
            faults: progress.faults,
            most_faults: report.bounds.faults,
            has_hit_a_limit: self.search.has_hit_a_limit(),
            round: search::round(words, progress.faults),
            done: progress.done as u32,
            branches: progress.of as u32,
            common_runs: progress.runs - progress.unshared_runs,
            own_runs: progress.unshared_runs,
            promises: promises
                .map(|(promise, found)| self.outcome(words, *promise, found))
                .collect(),
            bounds: search::bounds(words, &report.bounds),
            coverage: search::caveats(words, &report),
        }
    }

    fn outcome(&mut self, words: &Words, promise: Promise, found: &sim::Verdict) -> Outcome {
        let verdict = match found {
            sim::Verdict::Broken(failure) => Verdict::Broken(self.tell(words, promise, failure)),
            sim::Verdict::Holds => Verdict::Holds,
            sim::Verdict::Open => Verdict::Open,
        };
        let meaning = crate::promises::meaning(words, promise);
        Outcome {
            id: promise.name().into(),
            name: crate::promises::name(words, promise),
            meaning,
            verdict,
        }
    }

    fn tell(&mut self, words: &Words, promise: Promise, failure: &sim::Failure) -> Failure {
        let mut known = self.told.iter();
        if let Some((.., told)) = known.find(|known| known.1 == promise && known.0 == *failure) {
            return told.clone();
        }
        let events = Run::new(&failure.scenario).events;
        let is_breach =
            |what: &_| matches!(what, EventDetail::Broken(broken) if *broken == promise);
        let told = Failure {
            rank: self.search.first_branch_to_break(promise).unwrap_or(u32::MAX),
            faults: failure.faults,
            summary: search::verdict(words, &sim::Verdict::Broken(failure.clone())),
            additions: search::added_faults(words, failure),
            scenario: language::write(&failure.scenario),
            breach: events.iter().position(|event| is_breach(&event.what)).map(|id| id as EventId),
        };
        self.told.push((failure.clone(), promise, told.clone()));
        told
    }
}

fn sent(RoundTotals { runs, turns, broken, unfinished, longest_endless }: RoundTotals) -> Totals {
    Totals { runs, turns, broken, unfinished, longest_endless }
}

fn received(&Totals { runs, turns, broken, unfinished, longest_endless }: &Totals) -> RoundTotals {
    RoundTotals { runs, turns, broken, unfinished, longest_endless }
}

//! What a learner is asked to bring about, and whether a scenario does. Only the rules and the
//! outcome count, so any valid solution passes.

pub mod claim;
mod lever;

use claim::Facts;
use halfwheel_sim::choices;
use halfwheel_sim::kernel::FaultEffect;
use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind};
use halfwheel_sim::scenario::{Entry, Scenario, fault};
use halfwheel_sim::search::{Bounds, Search, SearchReport, Verdict};
pub use lever::Lever;

use crate::link::Fragment;
use crate::settings::part;
use crate::{Report, promise, search};

#[derive(Clone, Default)]
pub struct Goal {
    /// A claim that must be true of the run.
    pub claim: String,
    /// How many faults may be added. Their kinds and lengths must be within the scenario's
    /// `[search]`.
    pub faults: u32,
    pub levers: Vec<Lever>,
    /// The other lists that may gain entries, such as `action`.
    pub may_add: Vec<String>,
    /// The design must also stand up to any this many faults, beside the first `scripted` of the
    /// scenario.
    pub survives: u32,
    pub scripted: u32,
    /// The promises that the design must keep under those faults.
    pub keeps: Vec<Promise>,
}

choices! {
    pub enum Judgement {
        /// The rules are kept and the claim is true. If the goal has `survives`, the design must
        /// still pass [`Goal::survival_search`].
        Met = "met",
        NotYet = "not-yet",
        ChangedTooMuch = "changed-too-much",
        TooManyFaults = "too-many-faults",
        WrongKindOfFault = "wrong-kind-of-fault",
        FaultTooLong = "fault-too-long",
    }
}

impl Goal {
    /// Decides whether `attempt`, which the learner made from `given`, meets the goal. `report` is
    /// the attempt's.
    pub fn judge(&self, given: &Scenario, attempt: &Scenario, report: &Report) -> Judgement {
        match self.broken_rule(given, attempt) {
            Some(rule) => rule,
            None if Facts::of(report).support(&self.claim) == Ok(true) => Judgement::Met,
            None => Judgement::NotYet,
        }
    }

    /// The first rule that `attempt` does not keep.
    pub(crate) fn broken_rule(&self, given: &Scenario, attempt: &Scenario) -> Option<Judgement> {
        let mut allowed = self.design(given, attempt);
        for list in part::lists()
            .filter(|list| list.name == FAULTS.name || self.may_add.iter().any(|l| l == list.name))
        {
            let added = attempt.entries(list).iter().skip(given.entries(list).len());
            allowed.entries_mut(list).extend(added.cloned());
        }
        if !have_same_values(&allowed, attempt) {
            return Some(Judgement::ChangedTooMuch);
        }
        if added_faults(given, attempt) > self.faults {
            return Some(Judgement::TooManyFaults);
        }
        let bounds = search::bounds(given, self.faults);
        for entry in &attempt.entries(&FAULTS)[given.entries(&FAULTS).len()..] {
            if !bounds.kinds.contains(&attempt.get_in(entry, &fault::KIND)) {
                return Some(Judgement::WrongKindOfFault);
            }
            if fault_length(attempt, entry) > bounds.longest() {
                return Some(Judgement::FaultTooLong);
            }
        }
        None
    }

    /// The search that a design must survive, if the goal asks for one.
    pub fn survival_search(&self, attempt: &Scenario) -> Option<Search> {
        let mut design = attempt.clone();
        design.entries_mut(&FAULTS).truncate(self.scripted as usize);
        (self.survives > 0)
            .then(|| search::start_within(&design, learners_bounds(&design, self.survives)))
    }

    /// The first promise that the trial did not show to be kept.
    pub fn first_unproven<'r>(&self, trial: &'r SearchReport) -> Option<&'r (Promise, Verdict)> {
        let mut wanted = trial.promises.iter().filter(|(promise, _)| self.keeps.contains(promise));
        let broken = wanted.clone().find(|(_, verdict)| matches!(verdict, Verdict::Broken(_)));
        broken.or_else(|| wanted.find(|(_, verdict)| matches!(verdict, Verdict::Open)))
    }

    /// `given`, with its levers where `attempt` has them.
    fn design(&self, given: &Scenario, attempt: &Scenario) -> Scenario {
        let mut design = given.clone();
        for lever in &self.levers {
            if let Some(position) = lever.position(attempt) {
                lever.pull(&mut design, position);
            }
        }
        design
    }

    /// The goal as a URL fragment, which is how a page carries it.
    pub fn write(&self) -> String {
        let levers: Vec<String> = self.levers.iter().map(Lever::write).collect();
        let fragment = Fragment::default()
            .with("claim", &self.claim)
            .with("faults", &self.faults.to_string())
            .with("levers", &levers.join(";"))
            .with("add", &self.may_add.join(";"))
            .with("survives", &self.survives.to_string())
            .with("scripted", &self.scripted.to_string())
            .with(
                "keeps",
                &self.keeps.iter().map(|promise| promise.name()).collect::<Vec<_>>().join(";"),
            );
        fragment.to_string()
    }

    pub fn read(written: &str) -> Self {
        let fragment = Fragment::parse(written);
        let text = |name| fragment.get(name).unwrap_or_default();
        Self {
            claim: text("claim").into(),
            faults: text("faults").parse().unwrap_or(0),
            levers: text("levers").split(';').filter_map(Lever::read).collect(),
            may_add: text("add").split_terminator(';').map(String::from).collect(),
            survives: text("survives").parse().unwrap_or(0),
            scripted: text("scripted").parse().unwrap_or(0),
            keeps: promise::ALL
                .into_iter()
                .filter(|promise| text("keeps").contains(promise.name()))
                .collect(),
        }
    }
}

/// The faults that a learner may add. They may have any length up to the longest that the scenario
/// lists.
fn learners_bounds(scenario: &Scenario, faults: u32) -> Bounds {
    let bounds = search::bounds(scenario, faults);
    Bounds { any_up_to: Some(bounds.longest()), ..bounds }
}

/// A learner who breaks a shop adds only faults.
pub fn bounds_for_breaking(scenario: &Scenario, faults: u32) -> Bounds {
    Bounds { inputs: Vec::new(), ..learners_bounds(scenario, faults) }
}

/// How many faults `attempt` adds to `given`. A fault that fires several times counts as several.
pub fn added_faults(given: &Scenario, attempt: &Scenario) -> u32 {
    let firings = |entry| match attempt.get_in(entry, &fault::NTH).len() {
        0 => FAULTS.max_entries,
        times => times as u32,
    };
    attempt.entries(&FAULTS).iter().skip(given.entries(&FAULTS).len()).map(firings).sum()
}

fn fault_length(scenario: &Scenario, entry: &Entry) -> u64 {
    let kind = scenario.get_in(entry, &fault::KIND);
    match kind {
        FaultKind::Drop | FaultKind::Throw => 0,
        FaultKind::Delay | FaultKind::Duplicate | FaultKind::Slow | FaultKind::Clock => {
            scenario.get_in(entry, &fault::BY).unwrap_or(FaultEffect::new(kind).by).unsigned_abs()
        }
        _ => scenario.get_in(entry, &fault::FOR).unwrap_or(u64::MAX),
    }
}

/// Whether two scenarios have the same values in force. Giving a key its default is no change.
fn have_same_values(one: &Scenario, other: &Scenario) -> bool {
    let agree = |ours: &Entry, theirs: &Entry| {
        ours.iter()
            .chain(theirs.iter())
            .all(|(spec, _)| one.value_in(ours, spec) == other.value_in(theirs, spec))
    };
    agree(&one.keys, &other.keys)
        && part::lists().all(|list| {
            let ours = one.entries(list);
            let theirs = other.entries(list);
            ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(ours, theirs)| agree(ours, theirs))
        })
}

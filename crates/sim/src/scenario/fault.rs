//! The keys of a `[[fault]]`.

use super::{List, Part, Refusal, Scenario, Setting, Shape, Spec, Value, Vocabulary};
use crate::choices;
use crate::time::Millis;

choices! {
    pub enum FaultKind {
        Drop = "drop",
        Delay = "delay",
        Duplicate = "duplicate",
        Throw = "throw",
        Slow = "slow",
        Crash = "crash",
        PowerLoss = "power-loss",
        DiskLoss = "disk-loss",
        Pause = "pause",
        Partition = "partition",
        Clock = "clock",
    }
}

const A_NODE: Shape = Shape::Name(Vocabulary::Node);

pub static FAULTS: List = List { name: "fault", max_entries: 1_000 };
pub static KIND: Setting<FaultKind> = Setting::choice("fault.kind", FaultKind::NAMES);
pub static MESSAGE: Setting<Option<String>> =
    Setting::new("fault.message", Shape::Name(Vocabulary::Message));
pub static STEP: Setting<Option<String>> =
    Setting::new("fault.step", Shape::Name(Vocabulary::Step));
pub static NODE: Setting<Option<String>> = Setting::new("fault.node", A_NODE);
pub static BETWEEN: Setting<Vec<String>> = Setting::new("fault.between", Shape::List(&A_NODE));
pub static AT: Setting<Millis> = Setting::duration("fault.at").or(0);
pub static AFTER: Setting<Option<String>> =
    Setting::new("fault.after", Shape::Name(Vocabulary::StepOrMessage));
pub static ORDER: Setting<Option<String>> = Setting::text("fault.order");
pub static TO: Setting<Option<String>> = Setting::new("fault.to", A_NODE);
/// Which matches the fault fires at, counting from 1. An empty list means every match.
pub static NTH: Setting<Vec<u32>> =
    Setting::new("fault.nth", Shape::Nth).or_else(|_| Value::List(vec![Value::Number(1)]));
/// The length of a delay, or how far a clock jumps. Absent means 5 s, or 0 for a duplicate.
pub static BY: Setting<Option<i64>> = Setting::offset("fault.by").when_entry(|scenario, fault| {
    !matches!(scenario.get_in(fault, &KIND), FaultKind::Drop | FaultKind::Throw)
});
/// How long an outage lasts. Absent means for ever.
pub static FOR: Setting<Option<Millis>> = Setting::duration("fault.for");
/// The operator's action that ends a fault, as when a bug is fixed before a replay.
pub static UNTIL: Setting<Option<String>> =
    Setting::new("fault.until", Shape::Name(Vocabulary::Action));

pub static PART: Part = Part {
    settings: &[
        &KIND.spec,
        &MESSAGE.spec,
        &STEP.spec,
        &NODE.spec,
        &BETWEEN.spec,
        &AT.spec,
        &AFTER.spec,
        &ORDER.spec,
        &TO.spec,
        &NTH.spec,
        &BY.spec,
        &FOR.spec,
        &UNTIL.spec,
    ],
    lists: &[&FAULTS],
    check,
};

/// The name of the step that is a call on this line of the scenario's code.
pub fn step_of_line(line: u32) -> String {
    format!("line:{line}")
}

pub fn line_of_step(step: &str) -> Option<u32> {
    step.strip_prefix("line:")?.trim_start().parse().ok()
}

impl FaultKind {
    /// The key that names the target of this kind of fault, then the other keys that the kind
    /// takes.
    pub fn keys(self) -> (&'static Spec, Vec<&'static Spec>) {
        match self {
            Self::Drop | Self::Delay | Self::Duplicate => {
                (&MESSAGE.spec, vec![&ORDER.spec, &TO.spec, &NTH.spec, &BY.spec])
            }
            Self::Throw | Self::Slow => {
                (&STEP.spec, vec![&NODE.spec, &ORDER.spec, &NTH.spec, &BY.spec, &UNTIL.spec])
            }
            Self::Crash | Self::PowerLoss | Self::DiskLoss | Self::Pause => {
                (&NODE.spec, vec![&AT.spec, &AFTER.spec, &ORDER.spec, &NTH.spec, &FOR.spec])
            }
            Self::Partition => (&BETWEEN.spec, vec![&AT.spec, &FOR.spec]),
            Self::Clock => (&NODE.spec, vec![&AT.spec, &BY.spec]),
        }
    }
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    scenario.require(&FAULTS, &KIND.spec)?;
    for (index, entry) in scenario.entries(&FAULTS).iter().enumerate() {
        let kind = scenario.get_in(entry, &KIND);
        let has = |spec: &Spec| entry.given(spec).is_some();
        let refuse = |reason, spec: &'static Spec| {
            Err(Refusal::new(reason, spec)
                .in_entry(index)
                .with("kind", kind.name())
                .with("key", spec.name()))
        };
        let (target, others) = kind.keys();
        let takes = |spec: &Spec| {
            [&KIND.spec, target].iter().chain(&others).any(|known| known.key == spec.key)
        };
        if let Some((stray, _)) = entry.iter().find(|(spec, _)| !takes(spec)) {
            return refuse("problem.fault-stray-key", stray);
        }
        if !has(target) {
            return refuse("problem.fault-needs-key", target);
        }
        if has(&AT.spec) && has(&AFTER.spec) {
            return refuse("problem.fault-at-and-after", &AFTER.spec);
        }
        if has(&NODE.spec)
            && !has(&AFTER.spec)
            && !has(&STEP.spec)
            && let Some(filter) = [&ORDER.spec, &NTH.spec].into_iter().find(|spec| has(spec))
        {
            return refuse("problem.fault-needs-after", filter);
        }
        if kind != FaultKind::Clock && scenario.get_in(entry, &BY).is_some_and(|by| by < 0) {
            return refuse("problem.fault-negative-by", &BY.spec);
        }
        let between = scenario.get_in(entry, &BETWEEN);
        if kind == FaultKind::Partition && !matches!(&between[..], [one, other] if one != other) {
            return refuse("problem.fault-needs-two-nodes", &BETWEEN.spec);
        }
    }
    Ok(())
}

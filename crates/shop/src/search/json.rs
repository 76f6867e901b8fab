//! The JSON form of a search's report.

use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::duration;
use halfwheel_sim::search::{Bounds, Limit, SearchReport, Verdict};
use serde_json::json;

use super::{PAYMENT, SECOND_ORDER};
use crate::language;

pub fn to_json(report: &SearchReport) -> String {
    let entry = |(promise, verdict): &(Promise, Verdict)| {
        let mut entry = json!({ "promise": promise.name(), "verdict": verdict.name() });
        if let Some(failure) = verdict.failure() {
            entry["faults"] = failure.faults.into();
            entry["scenario"] = language::write(&failure.scenario).into();
        }
        entry
    };
    let Bounds { faults, kinds, durations, any_up_to, events, .. } = &report.bounds;
    let kinds: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
    let durations: Vec<_> =
        durations.iter().map(|&millis| duration::print(millis as i64)).collect();
    let json = json!({
        "format": 1,
        "runs": report.runs,
        "bounds": {
            "faults": faults,
            "kinds": kinds,
            "durations": durations,
            "any_up_to": any_up_to.map(|millis| duration::print(millis as i64)),
            "payment": report.bounds.may_add(PAYMENT),
            "second_order": report.bounds.may_add(SECOND_ORDER),
            "events": events,
        },
        "limit": report.limit.map(Limit::name),
        "promises": report.promises.iter().map(entry).collect::<Vec<_>>(),
    });
    json.to_string()
}

//! The faults that a scenario has, and when each strikes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use halfwheel_shop::language;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::time::Millis;
use halfwheel_text::{Words, exact_clock};
use halfwheel_view::sheet::FaultInForce;

use crate::Session;

const MAX_LISTED: usize = 50;

/// When each listed fault first strikes, by a hash of its entry.
pub fn times(session: &Session) -> Vec<(u64, Millis)> {
    let timed = |fault| Some((identity(session, fault), time(session, fault)?));
    listed(session).filter_map(timed).collect()
}

/// `earlier` is what [`times`] gave before the last change.
pub fn in_force(session: &Session, words: &Words, earlier: &[(u64, Millis)]) -> Vec<FaultInForce> {
    let describe = |fault: usize| {
        let identity = identity(session, fault);
        let times_before = earlier.iter().filter(|(known, _)| *known == identity);
        let before = times_before.map(|(_, at)| *at).next();
        let never = session.run().report.unused_faults.contains(&fault);
        let clock = |at: Millis| exact_clock(at as i64);
        let (timing, is_surprising) = match (time(session, fault), before) {
            _ if never => (words.get("break.never"), true),
            (Some(at), Some(before)) if at != before => {
                let args = [("time", &*clock(at)), ("before", &*clock(before))];
                (words.fill("break.moved", &args), true)
            }
            (Some(at), _) => (words.fill("break.strikes", &[("time", &clock(at))]), false),
            (None, _) => (String::new(), false),
        };
        let description = session.narrator(words).describe_fault(fault);
        FaultInForce { index: fault as u32, description, timing, is_surprising }
    };
    listed(session).map(describe).collect()
}

fn listed(session: &Session) -> Range<usize> {
    let count = session.written.entries(&FAULTS).len();
    count.saturating_sub(MAX_LISTED)..count
}

fn time(session: &Session, fault: usize) -> Option<Millis> {
    Some(session.run().event(session.sides[0].fault_event(fault)?).at)
}

/// Identifies a fault while others are added and removed.
fn identity(session: &Session, fault: usize) -> u64 {
    let mut alone = Scenario::default();
    alone.entries_mut(&FAULTS).push(session.written.entries(&FAULTS)[fault].clone());
    let mut hasher = DefaultHasher::new();
    language::write(&alone).hash(&mut hasher);
    hasher.finish()
}

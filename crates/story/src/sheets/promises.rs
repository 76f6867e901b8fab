//! Every promise with its meaning, and the events that led to a breach.

use halfwheel_shop::Run;
use halfwheel_sim::promise::{Finding, Promise, Standing};
use halfwheel_sim::trace::{Event, EventDetail, EventId};
use halfwheel_text::Words;
use halfwheel_view::Step;
use halfwheel_view::sheet::{Cause, PromiseDetail};

use crate::Session;
use crate::frame::verdict;
use crate::story::{self, Beat, Narrator};

const MAX_FINDINGS: usize = 8;

/// How each promise stands at a step, the worst first.
pub fn promises(session: &Session, words: &Words, side: usize, step: Step) -> Vec<PromiseDetail> {
    let Some(shown) = session.sides.get(side) else { return Vec::new() };
    let narrator = shown.narrator(words);
    let moment = session.moment(side, step);
    let describe = |&(promise, standing): &(Promise, Standing)| {
        let mut detail = PromiseDetail {
            id: promise.name().into(),
            name: crate::promises::name(words, promise),
            meaning: crate::promises::meaning(words, promise),
            standing: verdict::standing(standing),
            entities: Vec::new(),
            breaches: Vec::new(),
        };
        let is_its =
            |finding: &&Finding| finding.promise == promise && finding.standing == standing;
        for finding in moment.findings.iter().filter(is_its).take(MAX_FINDINGS) {
            let order = finding.entity.map(|order| narrator.localizer.entity(order));
            match breach(narrator.run, finding) {
                Some(event) => detail.breaches.push((verdict::describe(&narrator, finding), event)),
                None => detail.entities.extend(order),
            }
        }
        detail
    };
    let mut details: Vec<_> = moment.promises.iter().map(describe).collect();
    details.sort_by_key(|detail| std::cmp::Reverse(detail.standing));
    details
}

/// The event at which a finding's promise was broken.
fn breach(run: &Run, finding: &Finding) -> Option<EventId> {
    if finding.standing != Standing::Broken {
        return None;
    }
    let is_it = |event: &Event| {
        matches!(event.what, EventDetail::Broken(promise) if promise == finding.promise)
            && event.entity == finding.entity
            && Narrator::service(event) == finding.service
    };
    run.events.iter().position(is_it).map(|event| event as EventId)
}

/// The events that led to one, in the order of the story. An event that the run lacks has none.
pub fn causes(session: &Session, words: &Words, side: usize, event: EventId) -> Vec<Cause> {
    let Some(shown) = session.sides.get(side) else { return Vec::new() };
    let narrator = shown.narrator(words);
    let run = narrator.run;
    if event as usize >= run.events.len() {
        return Vec::new();
    }
    let cause = |beat: &Beat| Cause {
        event: beat.event,
        step: session.step_of(side, beat.event),
        at: beat.at,
        entity: run.event(beat.event).entity.map(|order| narrator.localizer.entity(order)),
        sentence: narrator.sentence(beat),
        is_harm: beat.is_fault_or_breach(run),
    };
    story::causes(run, event).iter().map(cause).collect()
}

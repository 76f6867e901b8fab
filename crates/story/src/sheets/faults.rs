//! The Break sheet: the faults in force, and those that the step on screen can take.

use halfwheel_sim::trace::Event;
use halfwheel_text::Words;
use halfwheel_view::rich::Span;
use halfwheel_view::sheet::{FaultMenu, Faults, OfferGroup};
use halfwheel_view::{Rich, Step};

use crate::frame::offers::{at_point, of_message};
use crate::story::points::{send_point, step_point};
use crate::story::{Beat, BeatKind, Narrator};
use crate::{Session, fault_list};

const MAX_RECENT: usize = 6;

pub fn fault_menu(session: &Session, words: &Words, query: &Faults) -> FaultMenu {
    let narrator = session.narrator(words);
    FaultMenu {
        in_force: fault_list::in_force(session, words, &query.earlier_times),
        groups: groups(&narrator, session.beat(0, query.step)),
        recent: recent(session, &narrator, query.step),
    }
}

fn groups(narrator: &Narrator, beat: &Beat) -> Vec<OfferGroup> {
    let Some(event) = beat.event(narrator.run) else { return Vec::new() };
    let words = narrator.localizer.words;
    let mut groups = vec![OfferGroup {
        heading: words.fill("break.this-message", &[("message", &narrator.label(beat))]),
        offers: of_message(narrator, 0, event),
    }];
    let point = step_point(event);
    if let Some(step) = point.and_then(|id| narrator.run.fault_points.get(id as usize)) {
        let name = narrator.localizer.step_name(step.node, step.name).unwrap_or_default();
        let heading = words.fill("break.this-step", &[("step", &name)]);
        groups.push(OfferGroup { heading, offers: at_point(narrator, 0, point) });
    }
    groups.retain(|group| !group.offers.is_empty());
    groups
}

fn recent(session: &Session, narrator: &Narrator, step: Step) -> Vec<(Step, Rich)> {
    let run = narrator.run;
    let has_point = |event: &Event| send_point(event).or(step_point(event)).is_some();
    let can_break = |beat: &Beat| {
        beat.kind == BeatKind::Event
            && !beat.is_fault_or_breach(run)
            && has_point(run.event(beat.event))
    };
    let named = |(index, beat): (usize, &Beat)| {
        let order = run.event(beat.event).entity.map(|order| narrator.localizer.entity(order));
        let chip = order.map(|order| Rich(vec![Span::Entity(order)]) + " ").unwrap_or_default();
        (session.timeline.step_of_beat(0, index), chip + narrator.label(beat))
    };
    let earlier = session.story().beats[..session.beat_index(0, step)].iter().enumerate();
    earlier.rev().filter(|(_, beat)| can_break(beat)).take(MAX_RECENT).map(named).collect()
}

//! What stays the same through a story.

use halfwheel_shop::language::{self, parse_value};
use halfwheel_shop::settings::code;
use halfwheel_shop::settings::common::{KIND, Kind};
use halfwheel_shop::settings::figure::PANELS;
use halfwheel_shop::settings::homework::{self, Assignment};
use halfwheel_sim::scenario::Shape;
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::scenario::variant::VARIANTS;
use halfwheel_systems::timers::TimerView;
use halfwheel_text::{Lang, Words};
use halfwheel_view::Step;
use halfwheel_view::outline::{self, Outline, Panel};
use halfwheel_view::problem::Warning;

use crate::annotating::unmatched;
use crate::backlog::has_console;
use crate::frame::Presenter;
use crate::machines::system_of;
use crate::session::Side;
use crate::{Localizer, Session, warnings};

/// More marks than this would hide the scrubber.
const MAX_MARKS: usize = 40;
const MAX_UNUSED_FAULTS: usize = 3;

pub fn outline(presenter: &Presenter) -> Outline {
    let Presenter { session, words, machines, invitation } = presenter;
    let scenario = session.run().scenario();
    let localizer = session.narrator(words).localizer;
    let variants = variant_labels(session, words);
    let sides = session.sides.iter().zip(machines).map(|(side, machines)| outline::Side {
        name: variants.get(side.variant).cloned(),
        machines: machines.clone(),
    });
    let found = session.warnings();
    let unused = session.run().report.unused_faults.iter().take(MAX_UNUSED_FAULTS);
    Outline {
        title: session.title(words),
        link: session.link(),
        kind: match scenario.get(&KIND) {
            Kind::Shop => outline::Kind::Shop,
            Kind::Kafka => outline::Kind::Kafka,
            Kind::Timers => outline::Kind::Timers,
        },
        renaming: words.renaming.clone(),
        is_homework: scenario.get(&homework::DO) != Assignment::None,
        has_code: code::has_code(scenario),
        steps: session.last_step() + 1,
        sides: sides.collect(),
        variants,
        parting: session.timeline.parting,
        marks: marks(session),
        invitation: *invitation,
        panels: useful_panels(session),
        chosen_panels: chosen_panels(session),
        followed: session.sides[0].focus.follow.map(|order| localizer.entity(order)),
        entities: localizer.cast.entities.len(),
        faults: scenario.entries(&FAULTS).len() as u32,
        fault_times: crate::fault_list::times(session),
        unused_faults: unused.map(|fault| session.narrator(words).describe_fault(*fault)).collect(),
        fidelity: systems(&localizer)
            .first()
            .map(|name| words.get(&format!("fidelity.{name}.line"))),
        warnings: found
            .listed
            .iter()
            .map(|one| warning(words, one))
            .chain(unmatched(session, words))
            .collect(),
        unlisted_warnings: found.unlisted as u32,
    }
}

/// The real systems on screen. Nearly every shop has a database, so that says least and comes last.
pub fn systems(localizer: &Localizer) -> Vec<&'static str> {
    let mut systems = Vec::new();
    for system in localizer.cast.nodes.iter().map(|member| system_of(member, localizer.scenario)) {
        let is_compared = localizer.words.find(&format!("fidelity.{system}.line")).is_some();
        if is_compared && !systems.contains(&system) {
            let place = systems.len() - usize::from(systems.last() == Some(&"database"));
            systems.insert(place, system);
        }
    }
    systems
}

fn variant_labels(session: &Session, words: &Words) -> Vec<String> {
    let names = session.written.variants().into_iter().enumerate();
    names
        .map(|(index, name)| translate_variant(session, words, index, &name).unwrap_or(name))
        .collect()
}

/// A variant is often named after the value that it tries, which a Chinese reader gets in Chinese.
fn translate_variant(session: &Session, words: &Words, index: usize, name: &str) -> Option<String> {
    if words.lang != Lang::Zh {
        return None;
    }
    let variant = session.written.with_variant(index);
    let mut keys = session.written.entries(&VARIANTS).iter().flat_map(|entry| entry.iter());
    let (spec, _) = keys.find(|(spec, _)| {
        matches!(spec.shape, Shape::Choice(_))
            && parse_value(spec, name).ok() == variant.value_in(&variant.keys, spec)
    })?;
    words.try_get(&format!("choice.{}.{name}", spec.key))
}

fn marks(session: &Session) -> Vec<Step> {
    let mut marks = Vec::new();
    for (index, side) in session.sides.iter().enumerate() {
        let beats = side.story.beats.iter().enumerate();
        let harmed = beats.filter(|(_, beat)| beat.is_fault_or_breach(&side.run)).take(MAX_MARKS);
        marks.extend(harmed.map(|(beat, _)| session.timeline.step_of_beat(index, beat)));
    }
    marks.sort_unstable();
    marks.dedup();
    marks.truncate(MAX_MARKS);
    marks
}

/// The panels that the scenario's author asks for.
pub fn chosen_panels(session: &Session) -> Option<Vec<Panel>> {
    let chosen = session.run().scenario().get(&PANELS)?;
    Some(chosen.iter().filter_map(|panel| Panel::named(panel.name())).collect())
}

/// The panels that any side has a use for.
pub fn useful_panels(session: &Session) -> Vec<Panel> {
    let of_sides: Vec<_> = session.sides.iter().flat_map(panels_of).collect();
    Panel::ALL.into_iter().filter(|panel| of_sides.contains(panel)).collect()
}

fn panels_of(side: &Side) -> Vec<Panel> {
    let end = side.moment_of(side.story.last_step());
    let stores = || end.nodes.iter().flat_map(|node| &node.panels);
    let has_timer = stores().any(|panel| TimerView::of(&panel.body).is_some());
    let has_use = |panel: &Panel| match panel {
        Panel::Diagram => true,
        Panel::Wheel => has_timer,
        Panel::State => stores().count() > usize::from(has_timer),
        Panel::Code => side.run.events.iter().any(|event| event.code.is_some()),
        Panel::Promises => !end.promises.is_empty(),
        Panel::Console => has_console(&end),
    };
    Panel::ALL.into_iter().filter(has_use).collect()
}

fn warning(words: &Words, warning: &language::Warning) -> Warning {
    Warning {
        key: warning.spec.key.into(),
        line: warning.place.as_ref().map(|place| place.line as u32),
        sentence: warnings::sentence(words, warning),
    }
}

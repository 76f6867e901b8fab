//! The form in which an author shapes a figure, and the warnings about entries that name nothing.

use halfwheel_shop::settings::common::TITLE;
use halfwheel_shop::settings::figure::{STORE_NAME, STORE_NODE, STORES};
use halfwheel_shop::settings::words::{DEDUCT, GIVE_BACK, ORDER, PRESET, STOCK, TOPIC};
use halfwheel_sim::scenario::{Bilingual, Setting};
use halfwheel_sim::trace::EventId;
use halfwheel_text::Words;
use halfwheel_view::annotation::{Arrow, FigureForm, Store, Word};
use halfwheel_view::head::Relevance;
use halfwheel_view::problem::Warning;

use crate::frame::Presenter;
use crate::machines::{self, names_store, store_name};
use crate::story::{Beat, Narrator, Story, cannot_be_hidden, is_drawn_elsewhere};
use crate::wording::Terms;
use crate::{Session, form};

/// Further arrows are reached from their rows in the diagram.
const MAX_ARROWS: usize = 80;
const MAX_WARNINGS: usize = 5;

/// `usual` is the text without the author's words, since the form names what each stands for.
pub fn form(presenter: &Presenter, usual: &Words, only: Option<EventId>) -> FigureForm {
    let session = &presenter.session;
    let narrator = session.narrator(&presenter.words);
    let run = narrator.run;
    let scenario = run.scenario();
    let story = session.story();
    let word = |term: &Setting<Bilingual>| {
        let label = usual.get(&format!("setting.{}.label", term.spec.key));
        let in_force = Terms { scenario, words: usual }.get(term).unwrap_or_else(|| label.clone());
        Word { key: term.spec.key.into(), label, given: scenario.get(term).0, in_force }
    };
    // An event with no text of its own is a store's traffic, which a told event sums up.
    let is_listed = |id: &EventId| {
        let event = run.event(*id);
        let has_words = event.key.is_some()
            || event.is_told()
            || crate::story::points::send_point(event).is_some();
        let is_in_view = event.at >= story.from && session.sides[0].focus.includes(event, run);
        let is_row = (has_words || story.annotations.get(*id).is_some()) && is_in_view;
        only.map_or(is_row, |only| only == *id) && !is_drawn_elsewhere(event, run)
    };
    let mut events = (0..run.events.len() as EventId).filter(is_listed);
    let arrows = events.by_ref().take(MAX_ARROWS).map(|id| arrow(&narrator, story, id)).collect();
    let unlisted = match events.count() {
        0 => String::new(),
        count => usual.fill("annotate.more", &[("count", &count.to_string())]),
    };
    FigureForm {
        fields: [&TITLE.spec, &PRESET.spec]
            .map(|spec| form::field(usual, scenario, &scenario.keys, spec, 0))
            .into(),
        words: [&ORDER, &STOCK, &DEDUCT, &GIVE_BACK, &TOPIC].map(word).into(),
        arrows,
        unlisted,
        stores: stores(presenter),
    }
}

fn arrow(narrator: &Narrator, story: &Story, id: EventId) -> Arrow {
    let localizer = narrator.localizer;
    let event = narrator.run.event(id);
    let beat = Beat::of(narrator.run, id);
    let ends = [event.node].into_iter().chain(Narrator::target(event));
    let can_hide = !cannot_be_hidden(narrator.run, id);
    Arrow {
        event: id,
        entity: event
            .entity
            .filter(|_| localizer.cast.entities.len() > 1)
            .map(|order| localizer.entity(order)),
        ends: ends.map(|node| localizer.node_name(node)).collect::<Vec<_>>().join(" → "),
        usual_label: narrator.label(&beat),
        label: story.own_label(narrator, &beat).unwrap_or_default(),
        caption: story.caption(narrator, &beat).unwrap_or_default(),
        is_shown: !can_hide || story.annotations.get(id).map_or(event.is_told(), |it| it.is_shown),
        can_hide,
    }
}

fn stores(presenter: &Presenter) -> Vec<Store> {
    let session = &presenter.session;
    let store = |machines::Store { machine, node, name, title }| {
        let machine = &presenter.machines[0][machine];
        let mut shown = machine.plans.iter().filter(|plan| plan.relevance != Relevance::OnRequest);
        let is_shown = shown.any(|plan| store_name(&plan.key) == name);
        Store { node, name, machine: machine.name.clone(), title, is_shown }
    };
    machines::stores(&session.narrator(&presenter.words), session.story())
        .into_iter()
        .map(store)
        .collect()
}

/// A warning for each caption, arrow or store that is not in the run. One variant may lack what
/// another has, so a scenario with variants gets none.
pub fn unmatched(session: &Session, words: &Words) -> Vec<Warning> {
    if !session.written.variants().is_empty() {
        return Vec::new();
    }
    let scenario = session.run().scenario();
    let mut warnings = Vec::new();
    for (anchor, index) in &session.story().annotations.unmatched {
        let name = scenario
            .get_in(&scenario.entries(anchor.list)[*index], &anchor.name)
            .unwrap_or_default();
        let args = [("list", anchor.list.name), ("nth", &(index + 1).to_string()), ("name", &name)];
        let sentence = words.rich("warning.unmatched", &args);
        warnings.push(Warning {
            key: format!("{} {name}", anchor.list.name),
            line: None,
            sentence,
        });
    }
    let entries = scenario.entries(&STORES);
    let stores = if entries.is_empty() {
        Vec::new()
    } else {
        machines::stores(&session.narrator(words), session.story())
    };
    for entry in entries {
        if !stores.iter().any(|store| names_store(scenario, entry, &store.node, &store.name)) {
            let node = scenario.get_in(entry, &STORE_NODE);
            let name = scenario.get_in(entry, &STORE_NAME);
            let known: Vec<_> = stores
                .iter()
                .map(|store| (&store.node, &*store.name))
                .filter(|(of, _)| **of == node)
                .map(|(_, name)| name)
                .collect();
            let key = if known.is_empty() { "warning.no-stores" } else { "warning.unknown-store" };
            let sentence =
                words.rich(key, &[("node", &node), ("name", &name), ("names", &known.join(", "))]);
            warnings.push(Warning { key: format!("store {node} {name}"), line: None, sentence });
        }
    }
    warnings.truncate(MAX_WARNINGS);
    warnings
}

//! Gathers what an exported file is written from.

use halfwheel_shop::settings::common::TITLE;
use halfwheel_view::document::Origin;
use halfwheel_view::export::{MAX_STEPS, Recording};
use halfwheel_view::outline::{Outline, Panel};
use halfwheel_view::{Rich, Step};

use crate::frame::Presenter;
use crate::outline::outline;

/// The story up to the step `last`, or else the whole of it.
pub fn recording(presenter: &Presenter, last: Option<Step>) -> Recording {
    let outline = outline(presenter);
    let wanted = last.map_or(outline.steps, |last| outline.steps.min(last.saturating_add(1)));
    let steps = wanted.min(MAX_STEPS);
    Recording {
        title: title(presenter, &outline),
        frames: presenter.frames(0..steps),
        panels: panels(&outline),
        omissions: omissions(presenter, wanted - steps),
        outline,
    }
}

fn title(presenter: &Presenter, outline: &Outline) -> Option<String> {
    let session = &presenter.session;
    let has_title = session.document.origin != Origin::Own || session.written.get(&TITLE).is_some();
    let own = has_title.then_some(outline.title.as_str());
    let variants = outline.sides.iter().filter_map(|side| side.name.as_deref());
    let names: Vec<_> = own.into_iter().chain(variants).collect();
    (!names.is_empty()).then(|| names.join(" · "))
}

/// The panels that the run has a use for, less any that its author left out. There is always one
/// that draws something.
fn panels(outline: &Outline) -> Vec<Panel> {
    let mut panels = outline.panels.clone();
    if let Some(chosen) = &outline.chosen_panels {
        panels.retain(|panel| chosen.contains(panel));
    }
    if panels.iter().all(|panel| *panel == Panel::Promises) {
        panels.insert(0, Panel::Diagram);
    }
    panels
}

fn omissions(presenter: &Presenter, steps_cut: Step) -> Vec<Rich> {
    let localizer = presenter.session.narrator(&presenter.words).localizer;
    let followed = presenter.session.sides[0].focus.follow.map(|order| {
        let args = [("order", order.into()), ("count", localizer.cast.entities.len().into())];
        localizer.say("export.followed", &args)
    });
    let cut = (steps_cut > 0).then(|| localizer.say("export.cut", &[("count", steps_cut.into())]));
    followed.into_iter().chain(cut).collect()
}

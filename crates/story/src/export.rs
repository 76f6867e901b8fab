//! Gathers what an exported file is written from.

use halfwheel_shop::settings::common::{TITLE, UNTIL};
use halfwheel_text::Words;
use halfwheel_view::document::Origin;
use halfwheel_view::export::{Format, MAX_STEPS, Options, Recording};
use halfwheel_view::outline::{Outline, Panel};
use halfwheel_view::{Rich, Step};

use crate::Session;
use crate::frame::Presenter;
use crate::outline::outline;
use crate::panes::{console, listing};

pub fn recording(presenter: &Presenter, options: &Options) -> Recording {
    let Presenter { session, words, .. } = presenter;
    let outline = outline(presenter);
    let panels = panels(&outline);
    let wanted = steps_wanted(session, options.last);
    let steps = 0..wanted.min(MAX_STEPS);
    let steps_of_pane = |pane: Panel| {
        let is_shown = options.format == Format::Html && panels.contains(&pane);
        steps.clone().filter(move |_| is_shown)
    };
    Recording {
        title: title(session, words),
        frames: presenter.frames(steps.clone()),
        is_whole: wanted > session.last_step() && session.run().scenario().get(&UNTIL).is_none(),
        listings: steps_of_pane(Panel::Code).map(|step| listing(session, words, step)).collect(),
        dashboards: steps_of_pane(Panel::Console)
            .map(|step| console(session, words, step))
            .collect(),
        omissions: omissions(session, words, options.last),
        panels,
        outline,
    }
}

fn steps_wanted(session: &Session, last: Option<Step>) -> Step {
    last.unwrap_or(Step::MAX).min(session.last_step()) + 1
}

/// The title with the variants shown. A scenario of the reader's own may have neither.
pub fn title(session: &Session, words: &Words) -> Option<String> {
    let has_title = session.document.origin != Origin::Own || session.written.get(&TITLE).is_some();
    let own = has_title.then(|| session.title(words));
    let variants = session.written.variants();
    let shown = session.sides.iter().filter_map(|side| variants.get(side.variant).cloned());
    let names: Vec<_> = own.into_iter().chain(shown).collect();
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

/// What the reader should know of the steps and the orders that a figure leaves out.
pub fn omissions(session: &Session, words: &Words, last: Option<Step>) -> Vec<Rich> {
    let localizer = session.narrator(words).localizer;
    let followed = session.sides[0].focus.follow.map(|order| {
        let args = [("order", order.into()), ("count", localizer.cast.entities.len().into())];
        localizer.say("export.followed", &args)
    });
    let steps_cut = steps_wanted(session, last).saturating_sub(MAX_STEPS);
    let cut = (steps_cut > 0).then(|| localizer.say("export.cut", &[("count", steps_cut.into())]));
    followed.into_iter().chain(cut).collect()
}

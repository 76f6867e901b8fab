//! A run as a file: Mermaid, a still or an animated SVG, or a page with step controls.
//!
//! The writers take their style sheet as an argument, so that the page can download it when it is
//! needed.

mod animation;
mod block;
mod layout;
mod mermaid;
pub mod share;
mod slides;
mod still;
mod stores;
pub mod style;
mod timeline;

use std::ops::Range;

use halfwheel_shop::settings::common::TITLE;
use halfwheel_shop::settings::figure::{PANELS, Panel};

use crate::Words;
use crate::session::{Origin, Session};
use crate::story::{Narrator, Story};
use crate::words::Form;

/// A figure with more steps is cut, and says so. Mermaid refuses much more, and nobody reads it.
pub const MAX_STEPS: usize = 200;
/// A longer link would crowd out the figure that carries it.
const MAX_LINK: usize = 4_000;

/// What a file shows.
pub struct Figure<'a> {
    session: &'a Session,
    narrator: Narrator<'a>,
    story: &'a Story,
    /// The title, as plain text.
    title: Option<String>,
    /// The step that the figure stops at.
    last: usize,
    panels: Vec<Panel>,
    link: Option<String>,
}

impl<'a> Figure<'a> {
    /// The whole story, with the scenario's own title and panels.
    pub fn new(session: &'a Session, words: &'a Words) -> Self {
        let has_title = session.origin != Origin::Own || session.document.get(&TITLE).is_some();
        let variant = session.document.variants().into_iter().nth(session.variant);
        let names: Vec<_> =
            has_title.then(|| session.title(words)).into_iter().chain(variant).collect();
        let title = (!names.is_empty()).then(|| names.join(" · "));
        let story = &session.story;
        let narrator = session.narrator(words);
        let panels = session.panels(None);
        Self { session, narrator, story, title, last: story.last_step(), panels, link: None }
    }

    /// Leaves out what comes after a step, counted from 0.
    pub fn stop_at(&mut self, step: usize) {
        self.last = step.min(self.story.last_step());
    }

    /// Returns the title, as plain text.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Gives the file a way back to the live figure, if the address is one that any reader can
    /// safely follow.
    pub fn link_to(&mut self, address: &str) -> bool {
        let is_plain =
            address.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>\"{}".contains(&byte));
        self.link = (is_on_the_web(address) && is_plain && address.len() <= MAX_LINK)
            .then(|| address.into());
        self.link.is_some()
    }

    pub fn steps(&self) -> Range<usize> {
        0..MAX_STEPS.min(self.last + 1)
    }

    /// What the reader should know of the steps and the orders that are left out.
    pub fn omissions(&self, form: Form) -> Vec<String> {
        let left_out = self.last + 1 - self.steps().len();
        let cut = (left_out > 0).then(|| {
            self.narrator.localizer.say("export.cut", form, &[("count", left_out.into())])
        });
        let followed = self.session.focus.follow.map(|order| {
            let args = [
                ("order", order.into()),
                ("count", self.narrator.run.cast().entities.len().into()),
            ];
            self.narrator.localizer.say("export.followed", form, &args)
        });
        followed.into_iter().chain(cut).collect()
    }

    fn shows(&self, panel: Panel) -> bool {
        self.panels.contains(&panel)
    }

    /// Stored state would dwarf the rest of a picture, so it is drawn only where the author names
    /// it.
    fn draws_state(&self) -> bool {
        self.shows(Panel::State) && self.narrator.run.scenario().get(&PANELS).is_some()
    }

    fn name(&self) -> &str {
        self.title().unwrap_or("Halfwheel")
    }
}

pub fn is_on_the_web(address: &str) -> bool {
    address.starts_with("https://") || address.starts_with("http://")
}

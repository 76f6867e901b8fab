//! What the stage is asked to draw, and in how large a box.

use halfwheel_text::Words;
use halfwheel_view::Step;
use halfwheel_view::head::{Relevance, Size};
use halfwheel_view::outline::{Machine, Outline, Panel};
use halfwheel_view::timer::WheelForm;

/// One side of a story, in a box of a given size.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub outline: &'a Outline,
    pub side: usize,
    pub words: &'a Words,
    /// The size in CSS pixels, so that one unit of the scene is one pixel.
    pub width: f32,
    pub height: f32,
    /// The panels that the host or the author asks for. With `None`, the stage shows what the story
    /// needs.
    pub panels: Option<&'a [Panel]>,
    pub wheel_form: WheelForm,
    /// The furthest step that the reader has reached. Rows up to it stay, faded, after a step back.
    pub seen: Step,
    /// Whether the figure is for a room, where larger text matters more than many rows.
    pub is_projected: bool,
}

impl<'a> Stage<'a> {
    pub(super) fn machines(&self) -> &'a [Machine] {
        &self.outline.sides[self.side].machines
    }

    fn asks_for(&self, panel: Panel) -> bool {
        self.panels.is_some_and(|panels| panels.contains(&panel))
    }

    /// The stage is never blank: with no panel that it can draw, it shows the diagram.
    pub(super) fn shows_diagram(&self) -> bool {
        let has_wheel = self.outline.panels.contains(&Panel::Wheel);
        self.asks_for(Panel::Diagram)
            || !(self.asks_for(Panel::State) || (self.asks_for(Panel::Wheel) && has_wheel))
    }

    /// Whether a section of this kind is drawn once it holds something.
    pub(super) fn shows(&self, relevance: Relevance, size: Size) -> bool {
        match self.panels {
            None => relevance != Relevance::OnRequest,
            // A timer may be all the state that there is.
            Some(_) if size == Size::Timer => self.asks_for(Panel::Wheel) || !self.shows_diagram(),
            Some(_) => self.asks_for(Panel::State),
        }
    }

    /// The sizes of the sections that a machine may show.
    pub(super) fn sizes(&self, machine: &'a Machine) -> impl Iterator<Item = Size> + use<'a> {
        let stage = *self;
        let shown = machine.plans.iter().filter(move |plan| stage.shows(plan.relevance, plan.size));
        shown.map(|plan| plan.size)
    }

    /// The size of the smallest text, in which every other length is measured.
    pub(super) fn em(&self) -> f32 {
        if self.width < 480.0 || self.height < 260.0 {
            return 12.0;
        }
        if self.is_projected {
            return (self.width / 56.0).min(self.height / 26.0).clamp(14.0, 60.0).floor();
        }
        (self.width / 80.0).min(self.height / 36.0).clamp(14.0, 26.0).floor()
    }
}

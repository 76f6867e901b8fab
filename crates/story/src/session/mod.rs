//! A document that has been read and run: its sides, and the steps that they share.

mod client;
pub mod edit;
mod side;
mod timeline;

use std::cell::OnceCell;
use std::rc::Rc;

use halfwheel_shop::language::{Problem, Warnings};
use halfwheel_shop::settings::common::TITLE;
use halfwheel_shop::{Run, language, link};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::EventId;
use halfwheel_sim::view::Moment;
use halfwheel_text::Words;
use halfwheel_view::Step;
use halfwheel_view::address::Fragment;
use halfwheel_view::document::{Document, Follow, Origin, Seek};
pub use side::Side;
pub use timeline::Timeline;

use crate::examples;
use crate::story::{Beat, Focus, Narrator, Story};

pub struct Session {
    /// The document, with its variants and its focus made valid.
    pub document: Document,
    /// The scenario as written, with its variants.
    pub written: Scenario,
    /// One side, or two when variants play side by side.
    pub sides: Vec<Side>,
    pub timeline: Timeline,
    warnings: OnceCell<Warnings>,
}

impl Session {
    pub fn new(document: &Document) -> Result<Self, Problem> {
        Self::reusing(document, Vec::new(), &|_| {})
    }

    /// Reads and runs a text of the reader's own.
    pub fn of_text(text: &str) -> Result<Self, Problem> {
        Self::new(&Document { text: text.into(), ..Document::default() })
    }

    /// Like [`Self::new`], but makes no run that is among `known`, and tells `progress` how many
    /// events a long run has had.
    pub fn reusing(
        document: &Document,
        mut known: Vec<Rc<Run>>,
        progress: &dyn Fn(u64),
    ) -> Result<Self, Problem> {
        let written = language::read(&document.text)?;
        let mut document = document.clone();
        let last_variant = written.variants().len().saturating_sub(1) as u32;
        document.variant = document.variant.min(last_variant);
        document.beside.take_if(|beside| *beside > last_variant || *beside == document.variant);
        let variants = [document.variant].into_iter().chain(document.beside);
        let scenarios: Vec<_> =
            variants.map(|index| (index as usize, written.with_variant(index as usize))).collect();
        // A long run is large, so those of no use are freed before another is made.
        known.retain(|run| scenarios.iter().any(|(_, scenario)| run.scenario() == scenario));
        let mut sides = Vec::<Side>::new();
        for (variant, scenario) in scenarios {
            let reused = known.iter().find(|run| *run.scenario() == scenario).cloned();
            let run = reused.unwrap_or_else(|| Run::with_progress(&scenario, progress).into());
            let focus = match sides.first() {
                None => resolve_focus(&mut document, &run),
                Some(first) => focus_beside(first, &run),
            };
            sides.push(Side::new(variant, run, focus));
        }
        let timeline = Timeline::new(&sides);
        Ok(Self { document, written, sides, timeline, warnings: OnceCell::new() })
    }

    /// The first side's run.
    pub fn run(&self) -> &Run {
        &self.sides[0].run
    }

    /// The first side's story. Beside another variant, its beats are not the session's steps.
    pub fn story(&self) -> &Story {
        &self.sides[0].story
    }

    pub fn narrator<'a>(&'a self, words: &'a Words) -> Narrator<'a> {
        self.sides[0].narrator(words)
    }

    pub fn last_step(&self) -> Step {
        self.timeline.last_step()
    }

    /// The instant that a step shows. A step past the end counts as the last, here and below.
    pub fn now(&self, step: Step) -> Millis {
        self.timeline.at(step.min(self.last_step()))
    }

    /// The index of a side's latest beat at a step, or of its first if it has shown none yet.
    pub fn beat_index(&self, side: usize, step: Step) -> usize {
        self.timeline.beats_shown(side, step).saturating_sub(1)
    }

    pub fn beat(&self, side: usize, step: Step) -> &Beat {
        &self.sides[side].story.beats[self.beat_index(side, step)]
    }

    /// A side's state at a step. Beside another variant, it is as of the time that they share.
    pub fn moment(&self, side: usize, step: Step) -> Moment {
        let now = self.now(step);
        let shown = self.timeline.beats_shown(side, step);
        let side = &self.sides[side];
        match shown.checked_sub(1) {
            Some(beat) if side.story.beats[beat].at == now => side.moment_of(beat),
            _ => side.moment_before(shown.min(side.story.last_step()), now),
        }
    }

    /// A side's state at the end of the gap before a step, if there is a gap.
    pub fn moment_before(&self, side: usize, step: Step) -> Option<Moment> {
        let gap = self.timeline.gap_before(step)?;
        let next = step.checked_sub(1).map_or(0, |step| self.timeline.beats_shown(side, step));
        Some(self.sides[side].moment_before(next, gap.end - 1))
    }

    /// The step that shows an event of a side, or that it is folded into.
    pub fn step_of(&self, side: usize, event: EventId) -> Step {
        self.timeline.step_of_beat(side, self.sides[side].story.step_of(event))
    }

    pub fn seek(&self, seek: Seek) -> Step {
        match seek {
            Seek::Step(step) => step.min(self.last_step()),
            Seek::At(at) => self.timeline.step_at(at),
            Seek::Event(event) => self.step_of(0, event),
        }
    }

    pub fn title(&self, words: &Words) -> String {
        self.written.get(&TITLE).unwrap_or_else(|| match &self.document.origin {
            Origin::Start(id) => match examples::find(id) {
                Some(example) => example.title(words),
                None => words.get(&format!("start.{id}.title")),
            },
            Origin::Provided(title) => title.clone(),
            Origin::Own => words.get("toolbar.own"),
        })
    }

    /// The parameters that open the scenario's text.
    pub fn link(&self) -> String {
        match &self.document.origin {
            Origin::Start(id) => Fragment::default().with("start", id).to_string(),
            _ => link::encode(&self.document.text),
        }
    }

    /// The keys of the text that have no effect.
    pub fn warnings(&self) -> &Warnings {
        self.warnings.get_or_init(|| language::warnings(&self.written, &self.document.text))
    }
}

/// The focus that a document asks for. An order that the run lacks is taken out of the document.
fn resolve_focus(document: &mut Document, run: &Run) -> Focus {
    let asked = &mut document.focus;
    let named = match &asked.follow {
        Follow::One(label) => run.cast().entities.find(label),
        _ => None,
    };
    let follow = match asked.follow {
        Follow::All => None,
        Follow::One(_) if named.is_some() => named,
        _ => {
            asked.follow = Follow::Automatic;
            Focus::default_for(run).follow
        }
    };
    Focus { follow, unfolded: asked.unfolded.clone(), everything: asked.everything }
}

/// The second side follows the same order. What is unfolded names events of the first side only.
fn focus_beside(first: &Side, run: &Run) -> Focus {
    let follow = first.focus.follow.filter(|order| order.0 < run.cast().entities.len());
    Focus { follow, unfolded: Vec::new(), everything: first.focus.everything }
}

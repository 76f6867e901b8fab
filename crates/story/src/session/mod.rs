//! What a reader has open: a text, the last scenario in it that could be read, and that scenario's
//! run.

mod client;
pub mod edit;
mod position;

use std::cell::OnceCell;

use halfwheel_shop::language::{Problem, Warnings};
use halfwheel_shop::link::Fragment;
use halfwheel_shop::settings::common::TITLE;
use halfwheel_shop::settings::figure::{PANELS, Panel};
use halfwheel_shop::{Run, language};
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::scenario::{Entry, Scenario};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::{EventDetail, EventId};
pub use position::{Cursor, Position};

use crate::Words;
use crate::backlog::{Backlog, has_console};
use crate::starts::STARTS;
use crate::story::{Focus, Narrator, Story};
use crate::timer::timer_in;

const MAX_UNDOS: usize = 100;

#[derive(Clone, PartialEq)]
pub enum Origin {
    /// The starting point with this id, unchanged.
    Start(&'static str),
    /// A lesson's or a page's own scenario, unchanged, with its title. The page's address is enough
    /// to find it again.
    Provided(String),
    Own,
}

struct Undo {
    text: String,
    origin: Origin,
    step: usize,
}

pub struct Session {
    pub text: String,
    /// Why `text` could not be read. The other fields then describe the last text that could.
    pub problem: Option<Problem>,
    pub origin: Origin,
    /// The scenario as written, with its variants.
    pub document: Scenario,
    pub variant: usize,
    pub run: Run,
    pub focus: Focus,
    pub story: Story,
    /// The panels that the run has a use for.
    useful: Vec<Panel>,
    backlog: OnceCell<Backlog>,
    warnings: OnceCell<Warnings>,
    /// When each fault first took effect in the run before this one.
    earlier_fault_times: Vec<(Entry, Millis)>,
    undos: Vec<Undo>,
}

impl Session {
    pub fn new(text: &str, origin: Origin, variant: usize) -> Self {
        match language::read(text) {
            Ok(document) => Self::of(document, text.into(), origin, variant),
            Err(problem) => Self::refused(text, problem),
        }
    }

    /// Makes the session of a text that cannot be read. It shows the default shop, so that the
    /// stage is never blank.
    pub fn refused(text: &str, problem: Problem) -> Self {
        Self {
            problem: Some(problem),
            ..Self::of(Scenario::default(), text.into(), Origin::Own, 0)
        }
    }

    fn of(document: Scenario, text: String, origin: Origin, variant: usize) -> Self {
        let variant = variant.min(document.variants().len().saturating_sub(1));
        let run = Run::new(&document.with_variant(variant));
        let focus = Focus::default_for(&run);
        let story = Story::new(&run, &focus);
        let useful = useful_panels(&run, &story);
        let backlog = OnceCell::new();
        let earlier_fault_times = Vec::new();
        let undos = Vec::new();
        Self {
            text,
            problem: None,
            origin,
            document,
            variant,
            run,
            focus,
            story,
            useful,
            backlog,
            warnings: OnceCell::new(),
            earlier_fault_times,
            undos,
        }
    }

    pub fn opening() -> Self {
        Self::new(STARTS[0].text, Origin::Start(STARTS[0].id), 0)
    }

    /// The step at which the opening story stops, and asks the reader to drop the last order's
    /// commit.
    pub fn invitation(&self) -> Option<usize> {
        let is_commit = |beat: &crate::story::Beat| {
            beat.event(&self.run).is_some_and(|event| event.key == Some("end.commit"))
        };
        (self.origin == Origin::Start(STARTS[0].id))
            .then(|| self.story.beats.iter().rposition(is_commit))?
    }

    pub fn narrator<'a>(&'a self, words: &'a Words) -> Narrator<'a> {
        Narrator::new(&self.run, words)
    }

    /// Returns the title, as plain text.
    pub fn title(&self, words: &Words) -> String {
        self.document.get(&TITLE).unwrap_or_else(|| match &self.origin {
            Origin::Start(id) => words.get(&format!("start.{id}.title")),
            Origin::Provided(title) => title.clone(),
            Origin::Own => words.get("toolbar.own"),
        })
    }

    /// Returns the panels that the run has a use for, less any that its host, or else its author,
    /// left out. There is always at least one.
    pub fn panels(&self, of_host: Option<&[Panel]>) -> Vec<Panel> {
        let of_author = self.run.scenario().get(&PANELS);
        let mut panels = self.useful.clone();
        panels.retain(|panel| {
            of_host.or(of_author.as_deref()).is_none_or(|wanted| wanted.contains(panel))
        });
        if panels.iter().all(|panel| *panel == Panel::Promises) {
            panels.insert(0, Panel::Diagram);
        }
        panels
    }

    /// The fragment that opens this scenario in the playground, from its start.
    pub fn fragment(&self) -> Fragment {
        let fragment = match self.origin {
            Origin::Start(id) => Fragment::default().with("start", id),
            _ => Fragment::default().with_text(&self.text),
        };
        if self.variant > 0 {
            fragment.with("variant", &(self.variant + 1).to_string())
        } else {
            fragment
        }
    }

    /// The step that shows the same event to someone who opens a link, and so has unfolded and
    /// followed nothing.
    pub fn default_step(&self, step: usize) -> usize {
        let default_focus = Focus::default_for(&self.run);
        if self.focus == default_focus {
            step
        } else {
            Story::new(&self.run, &default_focus).step_of(self.story.beats[step].event)
        }
    }

    pub fn backlog(&self) -> &Backlog {
        self.backlog.get_or_init(|| Backlog::of(&self.run, &self.story))
    }

    /// The keys of the text that have no effect. A text that cannot be read has none.
    pub fn warnings(&self) -> &Warnings {
        self.warnings.get_or_init(|| match self.problem {
            Some(_) => Warnings::default(),
            None => language::warnings(&self.document, &self.text),
        })
    }

    /// Takes a new text, and remembers `step` for an undo. A text that cannot be read leaves the
    /// run as it is.
    pub fn retype(&mut self, text: String, step: usize) {
        if self.undos.len() == MAX_UNDOS {
            self.undos.remove(0);
        }
        let origin = std::mem::replace(&mut self.origin, Origin::Own);
        self.undos.push(Undo { text: std::mem::take(&mut self.text), origin, step });
        self.read(text);
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    /// Undoes the last change, and returns the step that the reader was on.
    pub fn undo(&mut self) -> Option<usize> {
        let Undo { text, origin, step } = self.undos.pop()?;
        self.origin = origin;
        self.read(text);
        Some(step)
    }

    pub fn choose_variant(&mut self, variant: usize) {
        let problem = self.problem.take();
        self.rerun(self.document.clone(), variant);
        self.problem = problem;
    }

    pub fn refocus(&mut self, focus: Focus) {
        self.story = Story::new(&self.run, &focus);
        self.focus = focus;
    }

    fn read(&mut self, text: String) {
        self.text = text;
        self.warnings = OnceCell::new();
        self.problem = match language::read(&self.text) {
            Ok(document) if document == self.document => None,
            Ok(document) => return self.rerun(document, self.variant),
            Err(problem) => Some(problem),
        };
    }

    fn rerun(&mut self, document: Scenario, variant: usize) {
        let faults = self.document.entries(&FAULTS).iter().enumerate();
        let fault_event = |(index, entry): (usize, &Entry)| {
            Some((entry.clone(), self.run.event(self.fault_event(index)?).at))
        };
        let earlier_fault_times = faults.filter_map(fault_event).collect();
        let everything = self.focus.everything;
        let text = std::mem::take(&mut self.text);
        let undos = std::mem::take(&mut self.undos);
        *self = Self {
            earlier_fault_times,
            undos,
            ..Self::of(document, text, self.origin.clone(), variant)
        };
        if everything {
            self.refocus(Focus { everything, ..self.focus.clone() });
        }
    }

    /// The event at which a fault first takes effect.
    pub fn fault_event(&self, fault: usize) -> Option<EventId> {
        let is_it = |what: &EventDetail| matches!(what, EventDetail::Fault { index } if *index as usize == fault);
        self.run.events.iter().position(|event| is_it(&event.what)).map(|event| event as EventId)
    }

    /// When a fault took effect before the last change.
    pub fn earlier_fault_time(&self, fault: usize) -> Option<Millis> {
        let entry = &self.document.entries(&FAULTS)[fault];
        self.earlier_fault_times.iter().find(|(earlier, _)| earlier == entry).map(|(_, at)| *at)
    }

    /// The faults that took effect before the last change, and no longer do.
    pub fn disarmed_faults(&self) -> impl Iterator<Item = usize> {
        self.run
            .report
            .unused_faults
            .iter()
            .copied()
            .filter(|fault| self.earlier_fault_time(*fault).is_some())
    }
}

fn useful_panels(run: &Run, story: &Story) -> Vec<Panel> {
    let end = story.moment(run, story.last_step());
    let has_use = |panel: &Panel| match panel {
        Panel::Diagram => true,
        Panel::Wheel => timer_in(&end).is_some(),
        Panel::State => {
            end.nodes.iter().flat_map(|node| &node.panels).count()
                > usize::from(timer_in(&end).is_some())
        }
        Panel::Code => run.events.iter().any(|event| event.code.is_some()),
        Panel::Promises => !end.promises.is_empty(),
        Panel::Console => has_console(&end),
    };
    Panel::ALL.iter().copied().filter(has_use).collect()
}

//! Everything on the stage at one instant, region by region.

use halfwheel_shop::settings::figure::Panel;
use halfwheel_sim::time::{Millis, SECOND};

use super::{breaking, chrome, client, console, listing, rows, state, verdict};
use crate::controls::button;
use crate::diagram::Diagram;
use crate::session::{Position, Session};
use crate::story::Narrator;
use crate::timer::Size;
use crate::words::clock;
use crate::{Words, put};

/// Each name is the `data-region` of an element of `index.html`.
#[rustfmt::skip]
pub const REGIONS: [&str; 18] = [
    "toolbar", "clock", "sentence", "small-wheel", "tabs", "heads", "rows", "wheel", "state", "code", "console",
    "verdict", "transport", "scrubber", "actions", "fidelity", "following", "client",
];

/// The stage's widths from which panels stand beside the diagram: one at a time, and then all.
/// `style/stage.css` has the same figures.
const BESIDE: i32 = 640;
const ALL_AT_ONCE: i32 = 1_100;

/// What the reader has chosen that is no part of the scenario.
#[derive(Clone, PartialEq)]
pub struct UiState {
    pub tab: Panel,
    /// The panels that the host of an embedded figure asks for.
    pub panels: Option<Vec<Panel>>,
    pub stage_width: i32,
    pub diagram_width: i32,
    pub is_playing: bool,
    /// The playback speed, in percent.
    pub speed: u32,
    /// How long the next fault lasts. `None` is for good.
    pub outage: Option<Millis>,
    /// While the Kafka client's controls are open, the producer that they work.
    pub producer: Option<usize>,
}

impl Default for UiState {
    /// An outage outlasts RocketMQ's first scan, so that the first fault that anyone tries shows a
    /// check-back.
    fn default() -> Self {
        let outage = Some(40 * SECOND);
        Self {
            tab: Panel::Diagram,
            panels: None,
            stage_width: 0,
            diagram_width: 0,
            is_playing: false,
            speed: 100,
            outage,
            producer: None,
        }
    }
}

pub struct Stage<'a> {
    pub words: &'a Words,
    pub session: &'a Session,
    pub position: &'a Position,
    pub ui: &'a UiState,
}

impl Stage<'_> {
    fn panels(&self) -> Vec<Panel> {
        self.session.panels(self.ui.panels.as_deref())
    }

    /// Whether a panel is in view without its tab.
    fn is_fixed(&self, panel: Panel, panels: &[Panel]) -> bool {
        let width = if panels.contains(&Panel::Diagram) { self.ui.stage_width } else { 0 };
        match panel {
            Panel::Promises => true,
            Panel::Diagram => width >= BESIDE,
            Panel::Wheel | Panel::Code => width >= ALL_AT_ONCE,
            Panel::State | Panel::Console => false,
        }
    }

    /// The panels that take turns, and the one whose turn it is.
    fn tabbed(&self) -> (Vec<Panel>, Option<Panel>) {
        let panels = self.panels();
        let tabbed: Vec<_> =
            panels.iter().copied().filter(|panel| !self.is_fixed(*panel, &panels)).collect();
        let chosen = tabbed.iter().find(|panel| **panel == self.ui.tab).or(tabbed.first()).copied();
        (tabbed, chosen)
    }

    fn shows(&self, panel: Panel) -> bool {
        let panels = self.panels();
        panels.contains(&panel) && (self.is_fixed(panel, &panels) || self.tabbed().1 == Some(panel))
    }

    /// The classes of the stage, from which `style/stage.css` lays it out.
    pub fn class(&self) -> String {
        let mut class = String::from("stage");
        for panel in &self.panels() {
            put!(class, " has-{}", panel.name());
        }
        if let Some(panel) = self.tabbed().1 {
            put!(class, " shows-{}", panel.name());
        }
        class
    }

    pub fn narrator(&self) -> Narrator<'_> {
        self.session.narrator(self.words)
    }

    pub fn diagram(&self) -> Diagram<'_> {
        let width = self.ui.diagram_width;
        Diagram::new(self.narrator(), &self.session.story, width - rows::gutter(width))
    }

    pub fn state(&self) -> state::StatePane {
        state::state(
            self.narrator().localizer,
            &self.position.moment,
            self.position.before.as_deref(),
        )
    }

    /// The markup of one of the [`REGIONS`]. A panel that is out of view is left empty.
    pub fn region(&self, name: &str) -> String {
        let Self { words, session, position: Position { cursor, moment, before }, ui } = *self;
        let narrator = session.narrator(words);
        let beat = &session.story.beats[cursor.step];
        let localizer = narrator.localizer;
        match name {
            "toolbar" => chrome::toolbar(words, session),
            "clock" => clock(beat.at as i64),
            "sentence" => chrome::sentence(&narrator, beat),
            "small-wheel" if self.panels().contains(&Panel::Wheel) && !self.shows(Panel::Wheel) => {
                chrome::wheel(&localizer, moment, before.as_deref(), Size::Small)
            }
            "tabs" => match self.tabbed() {
                (tabbed, Some(chosen)) if tabbed.len() > 1 => chrome::tabs(words, &tabbed, chosen),
                _ => String::new(),
            },
            "heads" if self.shows(Panel::Diagram) => rows::heads(&self.diagram(), moment),
            "rows" if self.shows(Panel::Diagram) => {
                rows::rows(&self.diagram(), *cursor, &self.under_current_row())
            }
            "wheel" if self.shows(Panel::Wheel) => {
                chrome::wheel(&localizer, moment, before.as_deref(), Size::Full)
            }
            "state" if self.shows(Panel::State) => self.state().html,
            "code" if self.shows(Panel::Code) => {
                listing::listing(&narrator, beat).unwrap_or_default()
            }
            "console" if self.shows(Panel::Console) => {
                console::console(localizer, moment, session.backlog())
            }
            "verdict" if self.shows(Panel::Promises) => verdict::line(&narrator, moment),
            "transport" => chrome::transport(words, ui.is_playing, ui.speed),
            "scrubber" => chrome::scrubber(&narrator, &session.story),
            "actions" => chrome::actions(words, session.run.scenario(), session.can_undo()),
            "client" => {
                ui.producer.map_or_else(String::new, |chosen| client::controls(self, chosen))
            }
            "fidelity" => chrome::fidelity(&localizer),
            "following" => session.focus.follow.map_or_else(String::new, |order| {
                let label = words
                    .fill("screen.following", &[("order", &localizer.cast.entities.label(order))]);
                button("follow-which", "small", "down", &label)
            }),
            _ => String::new(),
        }
    }

    fn under_current_row(&self) -> String {
        let session = self.session;
        let cursor = self.position.cursor;
        if cursor.is_selected {
            breaking::bar(self)
        } else if !cursor.is_crossing && session.invitation() == Some(cursor.step) {
            breaking::invitation(self)
        } else {
            String::new()
        }
    }
}

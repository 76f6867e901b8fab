//! The page's state, which every component finds in its context.

use std::rc::Rc;
use std::sync::Arc;

use futures::lock::Mutex;
use gloo_timers::callback::Timeout;
use halfwheel_text::Words;
use halfwheel_view::address::Fragment;
use halfwheel_view::course::{Allowed, Exercise};
use halfwheel_view::document::Document;
use halfwheel_view::edit::Edit;
use halfwheel_view::export::Theme;
use halfwheel_view::frame::Frame;
use halfwheel_view::homework::Assignment;
use halfwheel_view::outline::{Outline, Panel};
use halfwheel_view::playlist::Playlist;
use halfwheel_view::problem::Problem;
use halfwheel_view::protocol::Query;
use halfwheel_view::timer::WheelForm;
use halfwheel_view::{Millis, Rich, Step};
use leptos::prelude::*;

use crate::browser::boot::{self, Language};
use crate::browser::{address, dom, storage};
use crate::engine::{self, Engine, Host};
use crate::history::History;
use crate::player::Player;
use crate::route::{Page, Pane};
use crate::search::Findings;
use crate::sheet::Sheet;

/// An outage outlasts RocketMQ's first scan, so that the first fault that anyone tries shows a
/// check-back.
const DEFAULT_FAULT_LENGTH: Millis = 40_000;

#[derive(Clone, Copy)]
pub struct App {
    pub language: RwSignal<&'static Language>,
    pub theme: RwSignal<Theme>,
    /// The parameters of the address that are not about the document: which page, which lesson.
    pub route: RwSignal<Fragment>,
    pub page: Memo<Page>,
    /// The story on the stage, and the place in it.
    pub player: Player,
    /// A text or a link that could not be run. The stage keeps the last story that could.
    pub refused: RwSignal<Option<Refused>>,
    pub history: RwSignal<History>,
    pub sheet: RwSignal<Option<Sheet>>,
    pub pane: RwSignal<Option<Pane>>,
    /// The reader has closed the pane that the address, the author or a lesson asks for.
    pub is_pane_closed: RwSignal<bool>,
    /// Where the Code pane and the figure do not both fit, whether the code has the room.
    pub is_code_large: RwSignal<bool>,
    /// The reader is typing code, and has not paused.
    pub is_typing: RwSignal<bool>,
    /// How many stages are in the document. There are two for a moment as one page replaces another.
    pub stages: RwSignal<u32>,
    /// While the Kafka client's controls are open, the producer that they work.
    pub producer: RwSignal<Option<u32>>,
    /// The side whose current row shows what can be done with it.
    pub selection: RwSignal<Option<usize>>,
    /// How long the next fault lasts. `None` is for good.
    pub fault_length: RwSignal<Option<Millis>>,
    pub wheel_form: RwSignal<WheelForm>,
    /// The panels that the address asks for, in place of the scenario's.
    pub host_panels: RwSignal<Option<Vec<Panel>>>,
    /// What a lesson lets the learner do. Outside a lesson there is no limit.
    pub allowed: RwSignal<Option<Allowed>>,
    /// The code that a lesson's step asks for.
    pub exercise: RwSignal<Option<Exercise>>,
    /// In an exercise, the learner chooses lines in place of typing.
    pub is_choosing_lines: RwSignal<bool>,
    /// A question is unanswered, so nothing may give away the story.
    pub is_concealed: Memo<bool>,
    /// That question is a lesson's prediction.
    pub is_guessing: RwSignal<bool>,
    /// That question asks for a diagnosis, from the console and the state of the machines alone.
    pub is_diagnosing: RwSignal<bool>,
    /// The address's query asks for presenter mode. A playlist needs no asking.
    pub wants_to_present: RwSignal<bool>,
    pub is_presenting: Memo<bool>,
    /// The question that a slide puts to the room, until it is revealed.
    pub question: Memo<Option<String>>,
    /// What a lesson does with a press of the clicker. It says whether it has used the press.
    pub on_click: StoredValue<Option<Callback<Click, bool>>>,
    /// The playlist that the teacher is putting together.
    pub playlist: RwSignal<Playlist>,
    /// The lesson on screen, as its title and its address.
    pub lesson: RwSignal<Option<(String, Fragment)>>,
    /// What the homework on screen asks for.
    pub assignment: RwSignal<Option<Assignment>>,
    /// An embedded figure has only its sentence and its step buttons.
    pub is_minimal: bool,
    /// A panel that a lesson wants in view, whatever else the story needs.
    pub front_panel: RwSignal<Option<Panel>>,
    /// `Outline::fault_times` before the last change, which tells what faults it has moved.
    pub earlier_fault_times: RwSignal<Vec<(u64, Millis)>>,
    /// A name in the address's `panels` that is no panel's.
    pub bad_panel: RwSignal<Option<String>>,
    /// A passing message.
    pub notice: RwSignal<Option<Rich>>,
    /// The details of a panic in a worker.
    pub bug: RwSignal<Option<String>>,
    /// How many changes of the document wait for the worker.
    pub pending_changes: RwSignal<u32>,
    /// How many controls on screen wait for a download.
    pub downloads: RwSignal<u32>,
    pub findings: RwSignal<Findings>,
    pub visit: StoredValue<Visit, LocalStorage>,
    engine: StoredValue<Engine, LocalStorage>,
}

#[derive(Clone, PartialEq)]
pub struct Refused {
    /// A link that cannot be unpacked has no text to fix.
    pub document: Option<Document>,
    pub problem: Problem,
}

/// A press of a presenter's clicker, or of the key for an answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Click {
    Forward,
    Back,
    Answer(usize),
}

/// What the page keeps about the address that it last went to. Nothing reacts to it.
#[derive(Default)]
pub struct Visit {
    /// Counts the times that the changes under way were abandoned.
    pub epoch: u32,
    /// Held by the change of the document that is under way.
    pub turn: Rc<Mutex<()>>,
    /// Whether the story on the stage belongs to this address, and not to the one before.
    pub has_story: bool,
    /// The story on the stage has left the history, and the one before it is on its way.
    pub is_undoing: bool,
    /// The address, until a page takes the document in it.
    pub linked: Option<Fragment>,
    /// The link to the opening story, which the bare address stands for.
    pub opening_link: Option<String>,
    pub typing: Typing,
}

/// Typed code on its way into the document. It gets there even if its pane is closed meanwhile.
#[derive(Default)]
pub struct Typing {
    /// The last text that was typed, until it sets out.
    pub waiting: Option<String>,
    pub is_writing: bool,
    /// Ends [`App::is_typing`]. Dropping it cancels that.
    pub pause: Option<Timeout>,
    /// The last document in the history is from the typing that still goes on.
    pub is_recorded: bool,
}

impl App {
    pub fn new(language: &'static Language, theme: Theme) -> Self {
        let language = RwSignal::new(language);
        let bug = RwSignal::new(None);
        let notice = RwSignal::new(None);
        let engine = StoredValue::new_local(Engine::new(Host { language, bug }));
        let route = RwSignal::new(Fragment::default());
        let page = Memo::new(move |_| Page::of(&route.read()));
        let query = address::query();
        let wants_to_present =
            RwSignal::new(query.get("present").is_some_and(|value| value != "0"));
        let is_presenting =
            Memo::new(move |_| wants_to_present.get() || route.read().get("playlist").is_some());
        let question = Memo::new(move |_| {
            let asks = is_presenting.get() && page.get().has_readers_document();
            route
                .read()
                .get("ask")
                .filter(|question| asks && !question.is_empty())
                .map(String::from)
        });
        let is_guessing = RwSignal::new(false);
        let is_diagnosing = RwSignal::new(false);
        Self {
            language,
            theme: RwSignal::new(theme),
            route,
            page,
            player: Player::new(engine, notice),
            refused: RwSignal::new(None),
            history: RwSignal::new(History::load()),
            sheet: RwSignal::new(None),
            pane: RwSignal::new(None),
            is_pane_closed: RwSignal::new(false),
            is_code_large: RwSignal::new(false),
            is_typing: RwSignal::new(false),
            stages: RwSignal::new(0),
            producer: RwSignal::new(None),
            selection: RwSignal::new(None),
            fault_length: RwSignal::new(Some(DEFAULT_FAULT_LENGTH)),
            wheel_form: RwSignal::new(WheelForm::default()),
            host_panels: RwSignal::new(None),
            allowed: RwSignal::new(None),
            exercise: RwSignal::new(None),
            is_choosing_lines: RwSignal::new(dom::is_phone()),
            is_concealed: Memo::new(move |_| {
                is_guessing.get() || is_diagnosing.get() || question.read().is_some()
            }),
            is_guessing,
            is_diagnosing,
            wants_to_present,
            is_presenting,
            question,
            on_click: StoredValue::new(None),
            playlist: RwSignal::new(Playlist::parse(
                &storage::load("playlist").unwrap_or_default(),
            )),
            lesson: RwSignal::new(None),
            assignment: RwSignal::new(None),
            is_minimal: boot::is_embedded() && query.get("controls") == Some("minimal"),
            front_panel: RwSignal::new(None),
            earlier_fault_times: RwSignal::new(Vec::new()),
            bad_panel: RwSignal::new(None),
            notice,
            bug,
            pending_changes: RwSignal::new(0),
            downloads: RwSignal::new(0),
            findings: RwSignal::default(),
            visit: StoredValue::new_local(Visit::default()),
            engine,
        }
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn words(self) -> &'static Words {
        &self.language.get().words
    }

    /// The plain text of a key, in whichever language is chosen.
    pub fn text(self, key: &'static str) -> Signal<String> {
        Signal::derive(move || self.words().get(key))
    }

    /// The text in the words of the story on the stage, for whatever speaks of its business.
    pub fn story_words(self) -> Words {
        self.words()
            .renamed(self.outline().map(|outline| outline.renaming.clone()).unwrap_or_default())
    }

    pub fn story_text(self, key: &'static str) -> Signal<String> {
        Signal::derive(move || self.story_words().get(key))
    }

    /// The document on the stage, as it last ran.
    pub fn document(self) -> Option<Document> {
        self.player.story.with(|story| Some(story.as_ref()?.document.clone()))
    }

    pub fn outline(self) -> Option<Arc<Outline>> {
        self.player.story.with(|story| Some(story.as_ref()?.outline.clone()))
    }

    /// The frame of the step whose sentence is on screen.
    pub fn frame(self) -> Option<Arc<Frame>> {
        self.player.frame.get()
    }

    pub fn step(self) -> Step {
        self.player.frame.with(|frame| frame.as_ref().map_or(0, |frame| frame.step))
    }

    /// Whether the reader is offered this edit.
    pub fn permits(self, edit: &Edit) -> bool {
        self.allowed.read().as_ref().is_none_or(|allowed| allowed.permits(edit))
    }

    pub fn may_break(self) -> bool {
        self.allowed.read().as_ref().is_none_or(|allowed| !allowed.faults.is_empty())
    }

    /// Whether the page is for writing code, which then comes before the figure.
    pub fn is_for_code(self) -> bool {
        self.page.get() == Page::Code
            || self.assignment.get() == Some(Assignment::Code)
            || self.exercise.read().is_some()
    }

    /// Whether someone else has set the rules for the reader's code, so that it is all they change.
    pub fn has_set_task(self) -> bool {
        self.assignment.read().is_some() || self.exercise.read().is_some()
    }

    /// Whether an unanswered question keeps a pane out of sight.
    pub fn conceals(self, pane: Pane) -> bool {
        self.is_concealed.get() && !(pane == Pane::Console && self.is_diagnosing.get())
    }

    pub fn is_side_by_side(self) -> bool {
        self.outline().is_some_and(|outline| outline.sides.len() > 1)
    }

    /// The text in the editor: one that waits to be fixed, or else the one that ran.
    pub fn written_text(self) -> String {
        let refused = self.refused.get().and_then(|refused| refused.document);
        refused.or_else(|| self.document()).unwrap_or_default().text
    }

    /// The same as a document, once this address has one.
    pub fn written_document(self) -> Option<Document> {
        let refused = self.refused.get().and_then(|refused| refused.document);
        let shown = self.document().filter(|_| self.visit.read_value().has_story);
        refused.or(shown)
    }

    /// Sets or removes a parameter of the route. The address follows, with no entry for Back.
    pub fn set_parameter(self, name: &str, value: Option<&str>) {
        let route = self.route.get_untracked();
        if route.get(name) != value {
            self.route.set(match value {
                Some(value) => route.with(name, value),
                None => route.without(name),
            });
        }
    }

    pub fn say(self, message: impl Into<Rich>) {
        self.notice.set(Some(message.into()));
    }

    /// Tells the reader why something was refused, unless it was only cancelled.
    pub fn report(self, problem: Problem) {
        if !engine::is_cancelled(&problem) {
            self.say(problem.cause);
        }
    }

    /// The worker that runs the document.
    pub fn engine(self) -> Engine {
        self.engine.get_value()
    }

    /// A further worker, for long work that must not hold up the stage.
    pub fn new_engine(self) -> Engine {
        Engine::new(Host { language: self.language, bug: self.bug })
    }

    pub fn ask<Q: Query>(
        self,
        query: Q,
    ) -> impl Future<Output = Result<Q::Answer, Problem>> + use<Q> {
        self.engine().ask(query)
    }
}

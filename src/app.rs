//! The page's state, and the ways in which it changes.

use halfwheel_picture::Words;
use halfwheel_picture::screen::{Stage, UiState};
use halfwheel_picture::session::edit::{Edit, Edited};
use halfwheel_picture::session::{Position, Session};
use halfwheel_picture::story::Focus;
use halfwheel_picture::words::Form;
use halfwheel_shop::link::Fragment;
use halfwheel_sim::time::Millis;
use leptos::prelude::*;

use crate::browser::boot;
use crate::sheets::Sheet;

pub type Local<T> = RwSignal<T, LocalStorage>;

#[derive(Clone, Copy)]
pub struct App {
    words: Local<&'static Words>,
    pub session: Local<Session>,
    pub position: Local<Position>,
    pub ui: Local<UiState>,
    /// The parameters of the address that are not about the scenario: which page, which lesson.
    pub route: Local<Fragment>,
    pub sheet: Local<Option<Sheet>>,
    pub is_editing: Local<bool>,
    /// A passing message, as markup.
    pub notice: Local<Option<String>>,
    /// The keys whose warnings the reader has closed, with spaces between them. A signal of another
    /// type would add its own copy of Leptos's machinery to the first download.
    pub dismissed_warnings: Local<Option<String>>,
    pub clock: StoredValue<Clock>,
}

/// What playback keeps between frames. Nothing reacts to it.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    /// How much of the gap being crossed has been played, in real milliseconds at normal speed.
    pub crossed: f64,
    /// Playing stops on reaching this step.
    pub pause_at: Option<usize>,
}

impl App {
    pub fn new(words: &'static Words) -> Self {
        let session = Session::opening();
        Self {
            words: Local::new_local(words),
            position: Local::new_local(Position::new(&session, 0)),
            session: Local::new_local(session),
            ui: Local::new_local(UiState::default()),
            route: Local::new_local(Fragment::default()),
            sheet: Local::new_local(None),
            is_editing: Local::new_local(false),
            notice: Local::new_local(None),
            dismissed_warnings: Local::new_local(None),
            clock: StoredValue::new(Clock::default()),
        }
    }

    pub fn words(self) -> &'static Words {
        self.words.get()
    }

    pub fn speak(self, words: &'static Words) {
        self.words.set(words);
    }

    pub fn on_stage<T>(self, draw: impl FnOnce(&Stage) -> T) -> T {
        let session = self.session.read();
        let position = self.position.read();
        let ui = self.ui.read();
        draw(&Stage { words: self.words(), session: &session, position: &position, ui: &ui })
    }

    pub fn step(self) -> usize {
        self.position.read_untracked().cursor.step
    }

    /// The simulated time on screen.
    pub fn now(self) -> Millis {
        let session = self.session.read_untracked();
        let position = self.position.read_untracked();
        match position.crossing(&session).filter(|_| position.cursor.is_crossing) {
            Some(crossing) => crossing.time_after(self.clock.get_value().crossed as u32),
            None => session.story.beats[position.cursor.step].at,
        }
    }

    pub fn say(self, markup: String) {
        self.notice.set(Some(markup));
    }

    pub fn play(self, is_playing: bool) {
        if self.ui.read_untracked().is_playing != is_playing {
            self.ui.write().is_playing = is_playing;
        }
    }

    /// Moves within the story, and goes on playing if it was.
    pub fn go(self, step: usize) {
        let position = self.position.read_untracked().go(&self.session.read_untracked(), step);
        self.position.set(position);
    }

    /// Goes to a step, and stops there.
    pub fn seek(self, step: usize) {
        self.play(false);
        self.go(step);
    }

    /// Shows another scenario, paused at a step.
    pub fn open(self, session: Session, step: usize) {
        self.play(false);
        self.dismissed_warnings.set(None);
        self.change(|old| {
            *old = session;
            step
        });
    }

    /// Changes the session in a way that gives it a new story. `change` returns the step to show.
    pub fn change(self, change: impl FnOnce(&mut Session) -> usize) {
        let step = change(&mut self.session.write());
        self.land(step);
    }

    fn land(self, step: usize) {
        let session = self.session.read_untracked();
        boot::remember_scenario(&session.text);
        self.clock.set_value(Clock::default());
        self.position.set(Position::new(&session, step));
    }

    /// Makes an edit and plays on from where it takes effect, or says why it cannot be made.
    pub fn edit(self, edit: impl FnOnce(&Session, Millis) -> Edited) -> bool {
        // An edit starts from the last text that could be read, and would overwrite the one being
        // mended.
        if self
            .session
            .with_untracked(|session| session.problem.is_some() && !session.text.is_empty())
        {
            self.say(self.words().html("editor.mend-first", &[]));
            return false;
        }
        let now = self.now();
        let step = self.step();
        let edited = edit(&self.session.read_untracked(), now);
        self.apply(edited, now, step)
    }

    fn apply(self, edited: Edited, now: Millis, step: usize) -> bool {
        let Ok(Edit { text, seek_target }) =
            edited.map_err(|problem| self.say(self.words().problem(&problem, Form::Html)))
        else {
            return false;
        };
        boot::remember_scenario(&text);
        self.notice.set(None);
        self.change(|session| {
            session.retype(text, step);
            session.seek_step(seek_target).unwrap_or_else(|| session.story.step_at(now))
        });
        self.position.write().cursor.is_moving = true;
        self.tell_of_disarmed_faults();
        self.play(true);
        true
    }

    pub fn tell_of_disarmed_faults(self) {
        let session = self.session.read_untracked();
        let words = self.words();
        let faults: Vec<_> = session
            .disarmed_faults()
            .take(5)
            .map(|fault| session.narrator(words).describe_fault(fault))
            .collect();
        if !faults.is_empty() {
            self.say(
                words.html(
                    "page.no-longer",
                    &[("faults", &faults.join(words.lang.pick("; ", "；")))],
                ),
            );
        }
    }

    /// Narrates the same run with another focus, staying at the same event.
    pub fn refocus(self, change: &dyn Fn(&mut Focus)) {
        let step = self.step();
        self.change(|session| {
            let event = session.story.beats[step].event;
            let mut focus = session.focus.clone();
            change(&mut focus);
            session.refocus(focus);
            session.story.step_of(event)
        });
    }
}

//! What a press or a key can ask of the page.

use halfwheel_text::Lang;
use halfwheel_view::document::{Focus, Follow, Seek};
use halfwheel_view::edit::Edit;
use halfwheel_view::export::Theme;
use halfwheel_view::playlist::Playlist;
use halfwheel_view::problem::Problem;
use halfwheel_view::sheet::Payable;
use halfwheel_view::timer::WheelForm;
use halfwheel_view::{Entity, EventId, Step};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::app::App;
use crate::browser::{address, boot, dom, storage};
use crate::route::Pane;
use crate::sheet::Sheet;

#[derive(Clone, PartialEq)]
pub enum Command {
    OpenSheet(Sheet),
    CloseSheet,
    TogglePane(Pane),
    Pause,
    TogglePlay,
    Back,
    Next,
    Seek(Step),
    /// Goes to a step, and shows what can be done with its row.
    SelectRow(Step),
    /// Goes to an event. If one order is followed, it becomes the event's.
    ShowEvent(EventId, Option<Entity>),
    CycleSpeed,
    /// Makes an edit, closes the sheet, and plays on from where the edit takes effect.
    Edit(Edit),
    /// Pays for the one order that waits for it, or asks which.
    Pay,
    Undo,
    /// Ends the run that the worker is busy with.
    Stop,
    Follow(Follow),
    /// Shows or hides the events that are folded into the step of this event.
    ToggleFold(EventId),
    ShowEverything(bool),
    ToggleWheelForm,
    ToggleTheme,
    ToggleLanguage,
    /// Enters presenter mode, or leaves it and any playlist.
    Present(bool),
}

impl App {
    pub fn run(self, command: Command) {
        untrack(|| self.dispatch(command));
    }

    fn dispatch(self, command: Command) {
        let player = self.player;
        match command {
            Command::OpenSheet(sheet) => {
                self.notice.set(None);
                self.sheet.set(Some(sheet));
            }
            Command::CloseSheet => self.close_sheet(),
            Command::TogglePane(pane) => self.toggle_pane(pane),

            Command::Pause => player.pause(),
            Command::TogglePlay if player.is_playing.get() => player.pause(),
            Command::TogglePlay => self.leave_row(|| player.resume()),
            Command::Back => self.leave_row(|| player.back()),
            Command::Next => self.leave_row(|| player.next()),
            Command::Seek(step) => self.leave_row(|| player.seek(step)),
            Command::SelectRow(step) => {
                self.leave_row(|| player.seek(step));
                self.selection.set(Some(0));
            }
            Command::ShowEvent(event, entity) => self.show_event(event, entity),
            Command::CycleSpeed => player.cycle_speed(),
            Command::Edit(edit) => self.attempt(async move {
                self.edit(edit).await?;
                self.close_sheet();
                player.start(true);
                Ok(())
            }),
            Command::Pay => self.attempt(self.pay()),
            Command::Undo => spawn_local(self.undo()),
            Command::Stop => self.stop(),
            Command::Follow(follow) => {
                self.close_sheet();
                self.attempt(self.refocus(None, Box::new(|focus| focus.follow = follow)));
            }
            Command::ToggleFold(event) => self.toggle_fold(event),
            Command::ShowEverything(everything) => {
                let change = move |focus: &mut Focus| focus.everything = everything;
                self.attempt(self.refocus(None, Box::new(change)));
            }
            Command::ToggleWheelForm => {
                let is_dial = self.wheel_form.get() == WheelForm::Dial;
                self.wheel_form.set(if is_dial { WheelForm::Row } else { WheelForm::Dial });
            }
            Command::ToggleTheme => {
                let is_dark = self.theme.get() == Theme::Dark;
                let theme = if is_dark { Theme::Light } else { Theme::Dark };
                keep_choice("theme", "data-theme", theme.name());
                self.theme.set(theme);
            }
            Command::ToggleLanguage => self.attempt(self.switch_language()),
            Command::Present(presents) => self.present(presents),
        }
    }

    /// Runs work that may be refused, and tells the reader if it is.
    pub fn attempt(self, work: impl Future<Output = Result<(), Problem>> + 'static) {
        spawn_local(async move {
            if let Err(problem) = work.await {
                self.report(problem);
            }
        });
    }

    /// Makes an edit and plays on from where it takes effect, with any sheet left open.
    pub async fn edit_and_play(self, edit: Edit) -> Result<(), Problem> {
        self.edit(edit).await?;
        self.player.start(true);
        Ok(())
    }

    fn present(self, presents: bool) {
        self.leave_row(|| self.player.pause());
        boot::full_screen(Some(presents));
        let query = address::query().without("present");
        address::replace(
            &if presents { query.with("present", "1") } else { query },
            &address::fragment(),
        );
        self.wants_to_present.set(presents);
        if !presents {
            self.route.set(Playlist::slide(self.route.get()).without("ask"));
        }
    }

    async fn pay(self) -> Result<(), Problem> {
        let Some(document) = untrack(|| self.document()) else { return Ok(()) };
        let orders = self.ask(Payable { document, step: untrack(|| self.step()) }).await?;
        self.run(match &orders[..] {
            [only] => Command::Edit(Edit::Pay(only.id)),
            _ => Command::OpenSheet(Sheet::Pay),
        });
        Ok(())
    }

    fn close_sheet(self) {
        if self.sheet.read_untracked().is_some() {
            self.sheet.set(None);
        }
    }

    /// Moves in the story, which puts away whatever was open about the step on screen.
    fn leave_row(self, go: impl FnOnce()) {
        self.close_sheet();
        self.selection.set(None);
        go();
    }

    fn show_event(self, event: EventId, entity: Option<Entity>) {
        self.leave_row(|| self.player.pause());
        let follows_one = self.outline().is_some_and(|outline| outline.followed.is_some());
        let change = move |focus: &mut Focus| {
            if let Some(entity) = entity.filter(|_| follows_one) {
                focus.follow = Follow::One(entity.label);
            }
        };
        self.attempt(self.refocus(Some(Seek::Event(event)), Box::new(change)));
    }

    fn toggle_fold(self, event: EventId) {
        let selection = self.selection.get();
        let row = self.frame().and_then(|frame| frame.sides.first()?.row().cloned());
        let folded = row.map_or(0, |row| row.folded);
        let change = move |focus: &mut Focus| match focus
            .unfolded
            .iter()
            .position(|unfolded| *unfolded == event)
        {
            Some(place) => _ = focus.unfolded.remove(place),
            None => focus.unfolded.push(event),
        };
        self.attempt(async move {
            self.refocus(None, Box::new(change)).await?;
            self.player.preview(folded);
            self.selection.set(selection);
            Ok(())
        });
    }

    async fn switch_language(self) -> Result<(), Problem> {
        let words = untrack(|| self.words());
        let other = words.lang.pick(Lang::Zh, Lang::En);
        let missing = || Problem { cause: words.rich("page.not-loaded", &[]), place: None };
        let language = boot::language(other).await.ok_or_else(missing)?;
        language.complete().await.ok_or_else(missing)?;
        keep_choice("lang", "lang", other.code());
        self.notice.set(None);
        self.language.set(language);
        if !self.visit.read_value().has_story {
            // The address is still being opened, or was refused, in the old language.
            if self.page.get_untracked().has_readers_document() {
                self.revisit();
            }
            return Ok(());
        }
        self.refocus(Some(Seek::Step(untrack(|| self.step()))), Box::new(|_| {})).await
    }
}

/// Shows a choice and keeps it. An address that names another would undo it on the next load.
fn keep_choice(name: &str, attribute: &str, value: &str) {
    let _ = dom::root().set_attribute(attribute, value);
    storage::save(name, value);
    if address::query().get(name).is_some() {
        address::replace(&address::query().with(name, value), &address::fragment());
    }
}

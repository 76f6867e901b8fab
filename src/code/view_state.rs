//! Which file the pane shows, and what is marked in it.

use halfwheel_view::outline::Kind;
use halfwheel_view::pane::Listing;
use halfwheel_view::source::{File, Files, Locate, Mistake, Position, Program};
use leptos::prelude::*;

use super::draft::Draft;
use crate::answer::use_answer;
use crate::app::App;
use crate::ui::LineMark;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Tab {
    Own,
    BuiltIn(String),
    /// The code that is running, where that is not Java.
    Listing,
}

#[derive(Clone, Copy)]
pub struct ViewState {
    app: App,
    pub draft: Draft,
    pub program: Memo<Program>,
    position: ReadSignal<Option<Option<Position>>>,
    /// The tab that the reader has pressed.
    pub chosen: RwSignal<Option<Tab>>,
    pub tab: Memo<Tab>,
    /// The line of the program whose faults are offered.
    pub line: RwSignal<Option<u32>>,
}

impl ViewState {
    pub fn new(app: App) -> Self {
        let draft = Draft::new(app);
        let step = Memo::new(move |_| app.step());
        let files = use_answer(move || Some(Files { document: app.document()? }));
        let program = Memo::new(move |_| files.get().unwrap_or_default());
        let position =
            use_answer(move || Some(Locate { document: app.document()?, step: step.get() }));
        let chosen = RwSignal::new(None);
        let line = RwSignal::new(None);

        // A reader with code of their own is looking at that. Anyone else follows the story.
        let stays = Memo::new(move |_| app.is_for_code() || !draft.text.read().is_empty());
        Effect::new(move || {
            step.track();
            line.set(None);
            if !stays.get_untracked() && !app.is_typing.get_untracked() {
                chosen.set(None);
            }
        });
        let tab = Memo::new(move |_| {
            let program = program.read();
            let exists = |tab: &Tab| match tab {
                Tab::BuiltIn(name) => program.built_in.iter().any(|file| file.name == *name),
                Tab::Listing => matches!(&*position.read(), Some(Some(Position::Listing(_)))),
                Tab::Own => true,
            };
            let followed = || match position.read().as_ref()? {
                _ if stays.get() => None,
                Some(position) => Some(tab_of(&program, position)),
                None => Some(Tab::BuiltIn(program.built_in.first()?.name.clone())),
            };
            let has_own = stays.get() || position.read().is_some();
            let otherwise = if has_own { Tab::Own } else { Tab::Listing };
            chosen.get().filter(exists).or_else(followed).unwrap_or(otherwise)
        });
        Self { app, draft, program, position, chosen, tab, line }
    }

    /// Outside an exercise a lesson keeps its own code, and only a shop has any.
    pub fn may_edit(self) -> bool {
        let is_shop = self.app.outline().is_some_and(|outline| outline.kind == Kind::Shop);
        self.app.is_for_code() || (self.app.page.get().has_readers_document() && is_shop)
    }

    pub fn running_tab(self) -> Option<Tab> {
        let position = self.position.get().flatten()?;
        (!matches!(position, Position::Near(_))).then(|| tab_of(&self.program.read(), &position))
    }

    pub fn listing(self) -> Option<Listing> {
        match self.position.get().flatten()? {
            Position::Listing(listing) => Some(listing),
            _ => None,
        }
    }

    /// The built-in file on show.
    pub fn file(self) -> Option<File> {
        let Tab::BuiltIn(name) = self.tab.get() else { return None };
        self.program.read().built_in.iter().find(|file| file.name == name).cloned()
    }

    /// Whether the run on the stage is of the code in the editor.
    pub fn is_current(self) -> bool {
        self.program.read().own == *self.draft.text.read()
    }

    /// What keeps the code from running, or from running to its end.
    pub fn mistakes(self) -> Vec<Mistake> {
        if self.app.is_typing.get() {
            return Vec::new();
        }
        let mut mistakes = self.draft.source.read().mistakes.clone();
        mistakes.extend(self.program.read().refusal.clone().filter(|_| self.is_current()));
        mistakes
    }

    pub fn marks_of_own(self) -> Vec<LineMark> {
        let mistake = |Mistake { line, cause }| LineMark { kind: "wrong", line, note: cause };
        let mut marks: Vec<_> = self.mistakes().into_iter().map(mistake).collect();
        if self.is_current() {
            marks.extend(self.marks_of_run());
        }
        let program = self.program.read();
        marks.retain(|mark| file_with(&program, mark.line).is_none());
        marks
    }

    pub fn marks_of_file(self) -> Vec<LineMark> {
        let Some(file) = self.file() else { return Vec::new() };
        let within = |mark: LineMark| Some(LineMark { line: file.own_number(mark.line)?, ..mark });
        self.marks_of_run().into_iter().filter_map(within).collect()
    }

    fn marks_of_run(self) -> Vec<LineMark> {
        let program = self.program.read();
        let breakable = program.breakable.iter().filter(|_| self.app.may_break());
        let mut marks: Vec<_> = breakable.map(|line| LineMark::new("breakable", *line)).collect();
        marks.extend(program.faulted.iter().map(|line| LineMark::new("faulted", *line)));
        marks.extend(self.line.get().map(|line| LineMark::new("chosen", line)));
        // A note would push the lines about under the cursor.
        if let Some(Position::Running { line, note }) = self.position.get().flatten()
            && !self.app.is_typing.get()
        {
            marks.push(LineMark { kind: "running", line, note: note.into() });
        }
        marks
    }
}

fn file_with(program: &Program, line: u32) -> Option<&File> {
    program.built_in.iter().find(|file| file.own_number(line).is_some())
}

fn tab_of(program: &Program, position: &Position) -> Tab {
    match position {
        Position::Running { line, .. } | Position::Near(line) => {
            file_with(program, *line).map_or(Tab::Own, |file| Tab::BuiltIn(file.name.clone()))
        }
        Position::Listing(_) => Tab::Listing,
    }
}

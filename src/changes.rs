//! Changes of the document on the stage. They take turns, so each starts from the result of the one
//! before, and going to another address abandons those that are under way.

use halfwheel_view::Step;
use halfwheel_view::document::{Document, Focus, Origin, Seek};
use halfwheel_view::edit::{Apply, Edit};
use halfwheel_view::opening::{Open, Opened};
use halfwheel_view::problem::Problem;
use halfwheel_view::protocol::{Query, Request, decode};
use leptos::prelude::*;

use crate::app::{App, Refused};
use crate::browser::boot;
use crate::engine::{Activity, cancelled, is_cancelled};
use crate::history::Snapshot;

/// Makes a change's request when its turn has come.
type MakeRequest<'a> = Box<dyn FnOnce() -> Result<Request, Problem> + 'a>;

impl App {
    /// Makes an edit as of the step on screen.
    pub async fn edit(self, edit: Edit) -> Result<(), Problem> {
        // These edits point into one run. After another change, such as the first tap of a double
        // tap, they would point at something else.
        let points_into_the_run = matches!(
            edit,
            Edit::Inject { .. }
                | Edit::InjectOnMachines { .. }
                | Edit::Remove { .. }
                | Edit::Pay(_)
        );
        if points_into_the_run && self.pending_changes.get_untracked() > 0 {
            return Err(cancelled());
        }
        self.is_typing.set(false);
        let player = self.player;
        self.change(move |document, step| Apply { document, step, at: player.time_in_gap(), edit })
            .await
    }

    /// Replaces the document by the answer to a query about it.
    pub async fn change<Q: Query<Answer = Opened>>(
        self,
        query: impl FnOnce(Document, Step) -> Q,
    ) -> Result<(), Problem> {
        self.change_by(Box::new(move |document, step| query(document, step).into())).await
    }

    async fn change_by(
        self,
        request: Box<dyn FnOnce(Document, Step) -> Request + '_>,
    ) -> Result<(), Problem> {
        self.player.pause();
        self.submit(Box::new(move || {
            // A change starts from the last text that ran, and would overwrite one being fixed.
            if self.refused.read().as_ref().is_some_and(|refused| refused.document.is_some()) {
                let cause = self.words().rich("editor.fix-first", &[]);
                return Err(Problem { cause, place: None });
            }
            Ok(request(self.document().ok_or_else(cancelled)?, self.step()))
        }))
        .await
    }

    /// Puts a lesson's or a page's own document on the stage. The playground keeps the reader's.
    pub async fn provide(self, document: Document, seek: Seek) -> Result<(), Problem> {
        self.abandon_changes();
        self.player.pause();
        self.visit.write_value().has_story = false;
        self.submit(Box::new(move || Ok(Open { document, seek }.into()))).await?;
        self.history.write().forget_page();
        self.record_story();
        Ok(())
    }

    /// Runs a text from outside: a link, a file, the editor or the history. A text that cannot run,
    /// or that the reader stops, is kept to be fixed.
    pub async fn open(self, document: Document, seek: Seek) -> Result<(), Problem> {
        self.abandon_changes();
        let epoch = self.epoch();
        boot::remember_scenario(&document.text);
        let open = Open { document: document.clone(), seek };
        let outcome = self.submit(Box::new(move || Ok(open.into()))).await;
        if let Err(problem) = &outcome
            && epoch == self.epoch()
        {
            let mut problem = problem.clone();
            if is_cancelled(&problem) {
                problem.cause = untrack(|| self.words()).rich("work.stopped", &[]);
            }
            self.record(Snapshot { document: document.clone(), step: 0 });
            self.refused.set(Some(Refused { document: Some(document), problem }));
        }
        outcome
    }

    /// Runs what the reader has typed. The figure stays at its instant, or at the end if it was
    /// there, so that the effect of the change is seen at once.
    pub async fn retype(self, text: String) -> Result<(), Problem> {
        let (document, seek) = untrack(|| {
            let document = self.document().unwrap_or_default();
            let seek = match self.frame() {
                _ if self.player.is_at_end() => Seek::Step(Step::MAX),
                Some(frame) if document.text != text => Seek::At(frame.at),
                _ => Seek::Step(self.step()),
            };
            if document.text == text {
                return (document, seek);
            }
            let focus = Focus { unfolded: Vec::new(), ..document.focus };
            (Document { text, origin: Origin::Own, focus, ..document }, seek)
        });
        self.open(document, seek).await
    }

    /// Tells the same run with another focus, or in another language. Without a `seek` it stays at
    /// the same event.
    pub async fn refocus(
        self,
        seek: Option<Seek>,
        change: Box<dyn FnOnce(&mut Focus)>,
    ) -> Result<(), Problem> {
        let refused = self.refused.get_untracked();
        self.submit(Box::new(move || {
            let mut document = self.document().ok_or_else(cancelled)?;
            let event = self.frame().and_then(|frame| Some(frame.sides.first()?.row()?.event));
            change(&mut document.focus);
            let seek = seek.or(event.map(Seek::Event)).unwrap_or(Seek::Step(self.step()));
            Ok(Open { document, seek }.into())
        }))
        .await?;
        match refused {
            Some(Refused { document: Some(document), .. }) => {
                let _ = self.open(document, Seek::Step(0)).await;
            }
            refused => self.refused.set(refused),
        }
        Ok(())
    }

    /// Ends the work in hand. The stage keeps the story that it has.
    pub fn stop(self) {
        self.engine().stop();
    }

    pub fn epoch(self) -> u32 {
        self.visit.read_value().epoch
    }

    pub fn abandon_changes(self) {
        self.visit.write_value().epoch += 1;
        // A run that has reported no progress will be over sooner than a new worker could start.
        let is_long = matches!(untrack(|| self.engine().activity()), Activity::Working(1..));
        if is_long && self.pending_changes.get_untracked() > 0 {
            self.stop();
        }
    }

    async fn submit(self, request: MakeRequest<'_>) -> Result<(), Problem> {
        let epoch = self.epoch();
        let is_wanted = move || if epoch == self.epoch() { Ok(()) } else { Err(cancelled()) };
        *self.pending_changes.write() += 1;
        let outcome = async {
            let turn = self.visit.read_value().turn.clone();
            let _turn = turn.lock().await;
            is_wanted()?;
            let answer = self.engine().request(&untrack(request)?).await;
            is_wanted()?;
            self.show(decode(&answer?));
            Ok(())
        };
        let outcome = outcome.await;
        *self.pending_changes.write() -= 1;
        outcome
    }

    /// Puts a story that has run on the stage.
    pub fn show(self, mut opened: Opened) {
        self.note_step();
        self.note_fault_times(&opened.document);
        boot::remember_scenario(&opened.document.text);
        self.notice.set(opened.notice.take());
        self.refused.set(None);
        self.selection.set(None);
        self.visit.write_value().has_story = true;
        self.player.load(opened);
        self.record_story();
    }

    fn note_fault_times(self, next: &Document) {
        let story = self.player.story.get_untracked();
        match story.filter(|_| self.visit.read_value().has_story) {
            Some(story) if story.document.text == next.text => {}
            Some(story) => self.earlier_fault_times.set(story.outline.fault_times.clone()),
            None => self.earlier_fault_times.set(Vec::new()),
        }
    }
}

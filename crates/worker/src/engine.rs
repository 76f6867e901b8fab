//! Hands each request to the function that answers it.

use std::rc::Rc;

use halfwheel_shop::language::Problem;
use halfwheel_story::frame::Presenter;
use halfwheel_story::{
    Session, annotating, apply, bench, examples, exercise, export, find, form, homework, lesson,
    opening, panes, problem, race, sheets, source,
};
use halfwheel_text::Words;
use halfwheel_view::document::Document;
use halfwheel_view::edit::Apply;
use halfwheel_view::opening::Opened;
use halfwheel_view::problem as view;
use halfwheel_view::protocol::{Query, Reply, Request, Speak, decode, encode};

use crate::cache::Cache;
use crate::{clock, own_lesson};

#[derive(Default)]
pub struct Engine {
    words: Option<Words>,
    cache: Cache,
    searcher: find::Searcher,
}

/// What the answer to a request can draw on.
struct Context<'a> {
    words: &'a Words,
    cache: &'a mut Cache,
    searcher: &'a mut find::Searcher,
    progress: &'a dyn Fn(u64),
}

impl Engine {
    /// An engine that needs no `Speak`.
    pub fn speaking(words: Words) -> Self {
        Self { words: Some(words), ..Self::default() }
    }

    /// Answers a query without a worker in between.
    pub fn ask<Q: Query>(&mut self, query: Q) -> Result<Q::Answer, view::Problem> {
        match self.answer(query.into(), &|_| {}) {
            Reply::Answer(bytes) => Ok(decode(&bytes)),
            Reply::Refusal(problem) => Err(problem),
            Reply::Progress(_) => unreachable!("progress is not a last reply"),
        }
    }

    /// Returns the answer or the refusal. Until then, a long run tells `progress` of its events.
    pub fn answer(&mut self, request: Request, progress: &dyn Fn(u64)) -> Reply {
        if let Request::Speak(Speak { lang, source }) = &request {
            // The words borrow their source for good. A reader changes language only a few times.
            self.words = Some(Words::parse_parts(*lang, source.clone().leak()));
        }
        let words = self.words.as_ref().expect("the first request is `Speak`");
        let mut context =
            Context { words, cache: &mut self.cache, searcher: &mut self.searcher, progress };
        match context.dispatch(request) {
            Ok(bytes) => Reply::Answer(bytes),
            Err(refusal) => Reply::Refusal(problem::describe(words, &refusal)),
        }
    }
}

/// Encodes an answer, and sees to it that its type is the one that the query names.
fn reply<Q: Query>(_query: &Q, answer: Q::Answer) -> Vec<u8> {
    encode(&answer)
}

impl Context<'_> {
    fn dispatch(&mut self, request: Request) -> Result<Vec<u8>, Problem> {
        Ok(match &request {
            Request::Speak(query) => reply(query, ()),
            Request::ReadLink(query) => reply(query, opening::read_link(&query.fragment)?),
            Request::Open(query) => {
                let presenter = self.presenter(&query.document)?;
                reply(query, opening::opened(&presenter, presenter.session.seek(query.seek)))
            }
            Request::Frames(query) => {
                reply(query, self.presenter(&query.document)?.frames(query.steps.clone()))
            }
            Request::Apply(query) => reply(query, self.apply(query)?),
            Request::Starts(query) => reply(query, sheets::start_menu(self.words)),
            Request::Settings(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, form::form(session, words, &query.first_text))
            }
            Request::Faults(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, sheets::fault_menu(session, words, query))
            }
            Request::Inspect(query) => {
                reply(query, sheets::inspect(&*self.presenter(&query.document)?, query))
            }
            Request::Promises(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, sheets::promises(session, words, query.side as usize, query.step))
            }
            Request::Causes(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, sheets::causes(session, words, query.side as usize, query.event))
            }
            Request::Payable(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, sheets::payable(session, words, query.step)?)
            }
            Request::FindEntities(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, sheets::find_entities(session, words, &query.typed))
            }
            Request::Fidelity(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, sheets::fidelity(session, words))
            }
            Request::ReadSource(query) => reply(query, source::read(&query.document, self.words)),
            Request::WriteSource(query) => reply(query, source::write(query)?),
            Request::Files(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, source::program(session, words))
            }
            Request::Locate(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, source::locate(session, words, query.step))
            }
            Request::LineFaults(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, source::line_faults(session, words, query.step, query.line))
            }
            Request::Examples(query) => reply(query, examples::menu(self.words)),
            Request::Console(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, panes::console(session, words, query.step))
            }
            Request::Client(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, panes::client(session, words, query.step))
            }
            Request::Export(query) => {
                let presenter = self.presenter(&query.document)?;
                let recording = export::recording(&presenter, &query.options);
                let file =
                    halfwheel_figure::export::write(&recording, &query.options, &presenter.words);
                reply(query, file)
            }
            Request::PlanSearch(query) => reply(query, find::plan(query, self.words)?),
            Request::Search(query) => reply(query, self.searcher.advance(query, self.words)?),
            Request::StartBench(query) => {
                reply(query, bench::start(query.linked.as_ref(), self.words)?)
            }
            Request::ShowBench(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, bench::show(session, words, query.step))
            }
            Request::ChangeBench(query) => {
                let (document, landing) = bench::change(&*self.session(&query.document)?, query)?;
                let presenter = self.presenter(&document)?;
                reply(query, opening::opened(&presenter, landing.step(&presenter.session)))
            }
            Request::Measure(query) => reply(query, race::measure(query, &clock::micros)),
            Request::CarryFaults(query) => reply(query, lesson::carry_faults(query)?),
            Request::Resume(query) => {
                reply(query, lesson::resume(query, self.session(&query.attempt)?.run())?)
            }
            Request::Judge(query) => {
                reply(query, lesson::judge(query, self.session(&query.attempt)?.run())?)
            }
            Request::Trial(query) => reply(query, lesson::trial(query, self.progress)?),
            Request::CheckCode(query) => {
                let grader = self.cache.grader(&query.task)?;
                reply(query, exercise::check(&grader, query, self.words, self.progress))
            }
            Request::OpenLesson(query) => reply(query, own_lesson::open(&query.0, self.words)?),
            Request::CheckLesson(query) => {
                reply(query, own_lesson::mistakes(&query.0, self.words)?)
            }
            Request::Annotate(query) => reply(
                query,
                annotating::form(&*self.presenter(&query.document)?, self.words, query.only),
            ),
            Request::SetHomework(query) => {
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, homework::form(session.run().scenario(), words))
            }
            Request::TryTask(query) => reply(
                query,
                homework::try_task(
                    &self.cache.grader(&query.task)?.task,
                    self.words,
                    self.progress,
                ),
            ),
            Request::ReadTask(query) => {
                let task = self
                    .cache
                    .grader(&query.task)
                    .map(|grader| homework::describe(&grader.task, self.words));
                reply(query, task.map_err(|refusal| problem::cause(self.words, &refusal)))
            }
            Request::OpenSettings(query) => {
                let grader = self.cache.grader(&query.task)?;
                let Presenter { session, words, .. } = &*self.presenter(&query.document)?;
                reply(query, homework::open_settings(&grader.task, session.run().scenario(), words))
            }
            Request::FindAnswers(query) => reply(
                query,
                homework::find_answers(query.file.as_deref(), &query.bytes, self.words),
            ),
            Request::GradeAnswer(query) => reply(
                query,
                self.cache.grader(&query.task)?.grade(&query.answer, self.words, self.progress),
            ),
            Request::WriteGrades(query) => {
                reply(query, homework::write_grades(&query.grades, query.format))
            }
        })
    }

    fn presenter(&mut self, document: &Document) -> Result<Rc<Presenter>, Problem> {
        self.cache.presenter(document, self.words, self.progress)
    }

    fn session(&mut self, document: &Document) -> Result<Rc<Session>, Problem> {
        Ok(self.presenter(document)?.session.clone())
    }

    fn apply(&mut self, Apply { document, step, at, edit }: &Apply) -> Result<Opened, Problem> {
        let before = self.session(document)?;
        let dead_before = apply::dead_faults(&before).len();
        let (document, target) = apply::apply(&before, *step, *at, edit)?;
        // A long run is large, so the cache must be able to free it before it makes the next.
        drop(before);
        let presenter = self.presenter(&document)?;
        let notice = apply::notice(&presenter.session, &presenter.words, edit, dead_before);
        Ok(Opened { notice, ..opening::opened(&presenter, presenter.session.seek_step(target)) })
    }
}

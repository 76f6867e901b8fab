//! The last document that was run and the last task that was read, kept because most requests are
//! about them.

use std::rc::Rc;

use halfwheel_shop::language::Problem;
use halfwheel_story::Session;
use halfwheel_story::frame::Presenter;
use halfwheel_story::homework::{self, Grader};
use halfwheel_text::Words;
use halfwheel_view::document::Document;

#[derive(Default)]
pub struct Cache {
    last: Option<Rc<Presenter>>,
    grader: Option<(String, Rc<Grader>)>,
}

impl Cache {
    pub fn presenter(
        &mut self,
        document: &Document,
        words: &Words,
        progress: &dyn Fn(u64),
    ) -> Result<Rc<Presenter>, Problem> {
        let session = match &self.last {
            Some(last) if last.session.document != *document => self.run(document, progress)?,
            Some(last) if last.words.lang == words.lang => return Ok(last.clone()),
            Some(last) => last.session.clone(),
            None => self.run(document, progress)?,
        };
        Ok(self.last.insert(Presenter::new(session, words).into()).clone())
    }

    pub fn grader(&mut self, task: &str) -> Result<Rc<Grader>, Problem> {
        let grader = match self.grader.take() {
            Some((known, grader)) if known == task => grader,
            _ => Grader::new(homework::unpack(task)?).into(),
        };
        self.grader = Some((task.into(), grader.clone()));
        Ok(grader)
    }

    fn run(&mut self, document: &Document, progress: &dyn Fn(u64)) -> Result<Rc<Session>, Problem> {
        // The last run stays on screen while a text has a mistake, so it stays here too.
        halfwheel_shop::language::read(&document.text)?;
        let runs = |last: Rc<Presenter>| {
            last.session.sides.iter().map(|side| side.run.clone()).collect::<Vec<_>>()
        };
        let known = self.last.take().map(runs).unwrap_or_default();
        Ok(Session::reusing(document, known, progress)?.into())
    }
}

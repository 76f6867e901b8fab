//! The last document that was run, kept because most requests are about it.

use std::rc::Rc;

use halfwheel_shop::language::Problem;
use halfwheel_story::Session;
use halfwheel_story::frame::Presenter;
use halfwheel_text::Words;
use halfwheel_view::document::Document;

#[derive(Default)]
pub struct Cache {
    last: Option<Rc<Presenter>>,
}

impl Cache {
    pub fn presenter(
        &mut self,
        document: &Document,
        words: &Rc<Words>,
        progress: &dyn Fn(u64),
    ) -> Result<Rc<Presenter>, Problem> {
        let session = match &self.last {
            Some(last) if last.session.document != *document => self.run(document, progress)?,
            Some(last) if Rc::ptr_eq(&last.words, words) => return Ok(last.clone()),
            Some(last) => last.session.clone(),
            None => self.run(document, progress)?,
        };
        Ok(self.last.insert(Presenter::new(session, words.clone()).into()).clone())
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

//! Opens a link or a document.

use halfwheel_shop::language::Problem;
use halfwheel_shop::link;
use halfwheel_view::Step;
use halfwheel_view::address::Fragment;
use halfwheel_view::document::Document;
use halfwheel_view::opening::Opened;

use crate::frame::Presenter;
use crate::{examples, starts};

/// The document that a fragment names by `s`, `t` or `start`. Its text may have mistakes.
pub fn read_link(link: &str) -> Result<Document, Problem> {
    let fragment = Fragment::parse(link);
    if let Some(text) = link::text_in(&fragment)? {
        return Ok(Document { text, ..Document::default() });
    }
    let id = fragment.get("start").ok_or_else(|| Problem::new("problem.link-empty"))?;
    let unknown = || Problem::new("page.unknown-start").quoting("id", id);
    let example = || Some(examples::find(id)?.document());
    starts::find(id).map(starts::Start::document).or_else(example).ok_or_else(unknown)
}

/// The outline of a session, and the frames around a step.
pub fn opened(presenter: &Presenter, step: Step) -> Opened {
    Opened {
        document: presenter.session.document.clone(),
        outline: crate::outline::outline(presenter),
        step,
        frames: presenter.frames(step.saturating_sub(1)..step + 2),
        notice: None,
    }
}

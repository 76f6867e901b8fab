//! Stories, their frames and their edits, without a browser.

mod annotations;
mod beats;
mod edits;
mod frames;
mod homework;
mod labels;
mod links;
mod rewriting;
mod sentences;
mod side_by_side;
mod snapshots;
mod text;
mod warnings;
mod wording;

use halfwheel_story::frame::Presenter;
use halfwheel_story::{Session, starts};
use halfwheel_text::{Lang, Words};
use halfwheel_view::document::{Document, Focus};

fn open(text: &str) -> Session {
    Session::of_text(text).unwrap()
}

fn start(id: &str) -> Session {
    Session::new(&starts::find(id).expect("a starting point has this id").document()).unwrap()
}

fn refocus(session: &Session, focus: Focus) -> Session {
    Session::new(&Document { focus, ..session.document.clone() }).unwrap()
}

fn english(session: Session) -> Presenter {
    Presenter::new(session, &Words::built_in(Lang::En))
}

/// The label of each beat, in English.
fn labels(session: &Session) -> Vec<String> {
    let words = Words::built_in(Lang::En);
    session.story().beats.iter().map(|beat| session.narrator(&words).label(beat)).collect()
}

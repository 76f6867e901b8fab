//! What the sheets and the panes list, without a browser.

mod client;
mod console;
mod faults;
mod form;
mod menus;
mod words;

use halfwheel_story::{Session, starts};
use halfwheel_text::{Lang, Words};
use halfwheel_view::Step;
use halfwheel_view::document::Document;
use halfwheel_view::edit::Edit;

fn english() -> Words {
    Words::built_in(Lang::En)
}

fn open(text: &str) -> Session {
    Session::of_text(text).unwrap()
}

fn start(id: &str, variant: u32) -> Session {
    Session::new(&Document { variant, ..starts::find(id).unwrap().document() }).unwrap()
}

/// Makes an edit, and returns the new session with the step at which the edit shows.
fn apply(session: &Session, step: Step, edit: &Edit) -> (Session, Step) {
    let (document, target) = halfwheel_story::apply::apply(session, step, None, edit).unwrap();
    let edited = Session::new(&document).unwrap();
    let step = edited.seek_step(target);
    (edited, step)
}

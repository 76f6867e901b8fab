//! The story and the screen, without a browser.

mod edits;
mod labels;
mod sentences;
mod snapshots;
mod story;
mod text;
mod warnings;

use halfwheel_picture::screen::{REGIONS, Stage, UiState};
use halfwheel_picture::session::{Origin, Position, Session};
use halfwheel_picture::{Lang, Words};

fn open(text: &str) -> Session {
    let session = Session::new(text, Origin::Own, 0);
    assert_eq!(session.problem, None);
    session
}

/// The label of each beat, in English.
fn labels(session: &Session) -> Vec<String> {
    let words = Words::built_in(Lang::En);
    session.story.beats.iter().map(|beat| session.narrator(&words).label(beat)).collect()
}

/// All that a wide stage shows at a step, with the beat selected.
fn markup(session: &Session, words: &Words, step: usize, ui: &UiState) -> String {
    let mut position = Position::new(session, step);
    position.cursor.is_selected = true;
    let stage = Stage { words, session, position: &position, ui };
    REGIONS.iter().map(|name| stage.region(name)).collect()
}

fn wide() -> UiState {
    UiState { stage_width: 1_280, diagram_width: 616, ..UiState::default() }
}

//! The scenarios in the page's menu.

use halfwheel_view::document::{Document, Origin};

pub struct Start {
    /// The group's heading has the text key `group.<group>`.
    pub group: &'static str,
    /// The starting point has the text keys `start.<id>.title` and `start.<id>.blurb`.
    pub id: &'static str,
    pub text: &'static str,
}

/// The id of the story that the bare address plays.
pub const OPENING: &str = "one-order";
/// The stories that stop at their last commit, and offer to drop it.
pub(crate) const INVITING: [&str; 2] = [OPENING, "opening"];

/// The starting points, in the order of the menu.
pub static STARTS: &[Start] = include!(concat!(env!("OUT_DIR"), "/starts.rs"));

impl Start {
    pub fn document(&self) -> Document {
        let origin = Origin::Start(self.id.into());
        Document { text: self.text.into(), origin, ..Document::default() }
    }
}

pub fn opening() -> &'static Start {
    find(OPENING).expect("the opening story is a starting point")
}

pub fn find(id: &str) -> Option<&'static Start> {
    STARTS.iter().find(|start| start.id == id)
}

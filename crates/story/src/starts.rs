//! The scenarios in the page's menu.

pub struct Start {
    /// The group's heading has the text key `group.<group>`.
    pub group: &'static str,
    /// The starting point has the text keys `start.<id>.title` and `start.<id>.blurb`.
    pub id: &'static str,
    pub text: &'static str,
}

/// The starting points, in the order of the menu. The first is the opening story.
pub static STARTS: &[Start] = include!(concat!(env!("OUT_DIR"), "/starts.rs"));

pub fn find(id: &str) -> Option<&'static Start> {
    STARTS.iter().find(|start| start.id == id)
}

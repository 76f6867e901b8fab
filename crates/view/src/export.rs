//! A story as a file.

use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::frame::Frame;
use crate::outline::{Outline, Panel};
use crate::pane::{Dashboard, Listing};
use crate::timer::WheelForm;
use crate::{Rich, Step};

/// A figure with more steps is cut, and says so. Mermaid refuses much more, and nobody reads it.
pub const MAX_STEPS: Step = 200;

/// Asks for the text of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub document: Document,
    pub options: Options,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub format: Format,
    pub theme: Theme,
    pub wheel_form: WheelForm,
    /// The last step to show, if it is not the story's.
    pub last: Option<Step>,
    /// The address of the live figure.
    pub link: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Mermaid,
    Svg,
    AnimatedSvg,
    /// A page with step controls.
    Html,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

impl Theme {
    pub const ALL: [Self; 2] = [Self::Light, Self::Dark];

    pub fn name(self) -> &'static str {
        if self == Self::Light { "light" } else { "dark" }
    }
}

/// All that a file is written from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// A scenario of the reader's own may have no title.
    pub title: Option<String>,
    pub outline: Outline,
    /// The frames from the first step on, at most [`MAX_STEPS`].
    pub frames: Vec<Frame>,
    /// Whether the frames reach the end of a run that its author has not cut short.
    pub is_whole: bool,
    /// For a page with step controls, what the panes show at each frame.
    pub listings: Vec<Option<Listing>>,
    pub dashboards: Vec<Dashboard>,
    /// The panels to draw.
    pub panels: Vec<Panel>,
    /// What the reader should know of the steps and the orders that are left out.
    pub omissions: Vec<Rich>,
}

//! A line of a note, as runs of text in different styles.

use crate::geometry::Point;
use crate::scene::{Anchor, Part, width_of};

/// The space between two runs, in ems.
pub const SPACE: f32 = 0.45;

#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    Soft,
    Bad,
    Code,
    /// The name of the task that the line is about.
    Owner,
}

#[derive(Clone, Default)]
pub struct Line {
    runs: Vec<(Style, String)>,
}

impl Style {
    fn class(self) -> &'static str {
        ["", "soft", "bad", "code", "owner"][self as usize]
    }

    /// The width of a text in ems, in the widest of the systems' fonts.
    fn width_of(self, text: &str) -> f32 {
        match self {
            Self::Code => 0.61 * text.len() as f32,
            Self::Owner => 1.16 * width_of(text, 1.0),
            _ => 1.04 * width_of(text, 1.0),
        }
    }
}

impl Line {
    pub fn new(style: Style, text: &str) -> Self {
        Self::default().with(style, text)
    }

    pub fn with(&self, style: Style, text: &str) -> Self {
        let mut line = self.clone();
        line.runs.push((style, text.into()));
        line
    }

    /// The width in ems.
    pub fn width(&self) -> f32 {
        let widths = self.runs.iter().map(|(style, text)| style.width_of(text) + SPACE);
        widths.sum::<f32>() - SPACE
    }

    pub fn parts(&self, mut start: Point, size: f32) -> Vec<Part> {
        let mut parts = Vec::new();
        for (style, text) in &self.runs {
            if !text.trim().is_empty() {
                parts.push(Part::text(style.class(), start, size, text).anchored(Anchor::Start));
            }
            start.x += (style.width_of(text) + SPACE) * size;
        }
        parts
    }
}

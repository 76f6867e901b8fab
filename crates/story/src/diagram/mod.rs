//! The sequence diagram: a row of SVG for each beat and each gap, styled by `style/diagram.css`.
//!
//! Across a row, positions are percentages, so it stretches with its box between two layouts. The
//! width that it is laid out for decides only which lifelines fold, and where labels are cut.

mod columns;
mod row;

pub use columns::Column;
use halfwheel_sim::cast::NodeId;
pub use row::Row;

use crate::story::{Narrator, Story};

pub struct Diagram<'a> {
    pub narrator: Narrator<'a>,
    pub story: &'a Story,
    /// The width in pixels.
    pub width: i32,
    pub columns: Vec<Column>,
}

impl<'a> Diagram<'a> {
    pub fn new(narrator: Narrator<'a>, story: &'a Story, width: i32) -> Self {
        Self {
            narrator,
            story,
            width: width.max(200),
            columns: columns::arrange(narrator.localizer, width),
        }
    }

    /// The middle of a column, in pixels.
    pub fn centre(&self, column: usize) -> i32 {
        self.width * (2 * column as i32 + 1) / (2 * self.columns.len() as i32)
    }

    /// The column that shows a node. The outside world has none, and acts on the first.
    pub fn column_of(&self, node: NodeId) -> usize {
        self.columns.iter().position(|column| column.nodes.contains(&node)).unwrap_or(0)
    }
}

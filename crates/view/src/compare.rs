//! A table of the Compare page in one language, as the build bakes it.

use serde::{Deserialize, Serialize};

use crate::{Lang, Rich};

/// The ids of the tables. The first is the default.
pub const TABLES: [&str; 4] = ["designs", "delays", "brokers", "transactions"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub id: String,
    /// The name of each of the [`TABLES`].
    pub tabs: Vec<String>,
    /// The name of the tabs together, for a screen reader.
    pub tabs_label: String,
    pub title: Rich,
    pub lead: Rich,
    /// The headings over neighbouring columns, each with how many it spans. There may be none.
    pub bands: Vec<(String, u32)>,
    pub columns: Vec<Column>,
    pub groups: Vec<RowGroup>,
    pub method_title: String,
    /// Paragraphs on how the cells were worked out.
    pub method: Vec<Rich>,
}

impl Comparison {
    /// The name of a table's file on the site.
    pub fn path(id: &str, lang: Lang) -> String {
        format!("compare/{id}.{}.bin", lang.code())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub kind: ColumnKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ColumnKind {
    /// The verdicts of a search.
    Promises,
    /// Measurements of a healthy run.
    Costs,
    /// The outcomes of one experiment on each design.
    Probes,
    /// One product's outcome in each experiment.
    Claims,
}

impl ColumnKind {
    pub fn name(self) -> &'static str {
        ["promises", "costs", "probes", "claims"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowGroup {
    pub name: Option<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub name: Rich,
    pub detail: Rich,
    /// One for each column.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub tone: CellTone,
    pub headline: Rich,
    pub note: Rich,
    /// The faults of a failure, which are shown on hovering.
    pub hint: Option<String>,
    /// The fragment that opens the cell's run.
    pub link: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CellTone {
    Good,
    /// The promise holds, with a catch.
    Caveat,
    Bad,
    /// A measurement, or no answer.
    Plain,
}

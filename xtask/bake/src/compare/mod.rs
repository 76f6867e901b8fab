//! The four tables of the Compare page. Every cell is the outcome of a run or a search, and links
//! to that run.

mod cell;
mod claims;
mod delays;
mod designs;
mod page;
mod text;

use anyhow::Result;
use cell::CompareCell;
use halfwheel_view::Lang;
use halfwheel_view::compare::{ColumnKind, Comparison};
use halfwheel_view::protocol::encode;
use text::Text;

use crate::Folder;

/// An unoptimised build searches too slowly for two. The page states whichever bound was used.
const FAULTS: u32 = if cfg!(debug_assertions) { 1 } else { 2 };

struct CompareTable {
    /// The table has the text keys `compare.<id>.tab`, `.title` and `.lead`.
    id: &'static str,
    /// Neighbouring columns under a heading. A table with one band shows none.
    bands: Vec<Band>,
    rows: Vec<CompareRow>,
    /// How the table's cells were worked out.
    method: Vec<Text>,
}

struct Band {
    kind: ColumnKind,
    columns: Vec<Text>,
}

struct CompareRow {
    /// The end of the text key of the heading above it, which its neighbours may share.
    group: Option<&'static str>,
    name: Text,
    detail: Text,
    cells: Vec<CompareCell>,
}

fn tables() -> [CompareTable; 4] {
    [designs::table(), delays::table(), claims::brokers(), claims::transactions()]
}

pub fn bake(dist: &Folder) -> Result<()> {
    for table in &tables() {
        for lang in Lang::ALL {
            dist.write(&Comparison::path(table.id, lang), encode(&page::comparison(table, lang)))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;

//! Puts a table into one language, as the page loads it.

use halfwheel_shop::settings::common::TITLE;
use halfwheel_shop::{language, link};
use halfwheel_sim::scenario::Value;
use halfwheel_view::Lang;
use halfwheel_view::compare::{Cell, Column, ColumnKind, Comparison, Row, RowGroup, TABLES};

use super::cell::CompareCell;
use super::{Band, CompareRow, CompareTable, Text};

pub fn comparison(table: &CompareTable, lang: Lang) -> Comparison {
    let say = |key: &str| Text::of(&format!("compare.{key}")).rich(lang);
    let columns: Vec<Column> = table.bands.iter().flat_map(|band| columns(band, lang)).collect();
    let heading = |band: &Band| {
        (say(&format!("band.{}", band.kind.name())).plain(), band.columns.len() as u32)
    };
    let group = |rows: &[CompareRow]| RowGroup {
        name: rows[0].group.map(|group| say(&format!("group.{group}")).plain()),
        rows: rows.iter().map(|each| row(each, &columns, lang)).collect(),
    };
    let groups = table.rows.chunk_by(|one, next| one.group == next.group).map(group).collect();
    Comparison {
        id: table.id.into(),
        tabs: TABLES.map(|id| say(&format!("{id}.tab")).plain()).into(),
        tabs_label: say("tables").plain(),
        title: say(&format!("{}.title", table.id)),
        lead: say(&format!("{}.lead", table.id)),
        bands: table.bands.iter().filter(|_| table.bands.len() > 1).map(heading).collect(),
        columns,
        groups,
        method_title: say("method").plain(),
        method: table.method.iter().map(|text| text.rich(lang)).collect(),
    }
}

fn columns(band: &Band, lang: Lang) -> impl Iterator<Item = Column> {
    band.columns.iter().map(move |name| Column { name: name.plain(lang), kind: band.kind })
}

fn row(row: &CompareRow, columns: &[Column], lang: Lang) -> Row {
    let name = row.name.plain(lang);
    let title = |column: &Column| match column.kind {
        ColumnKind::Claims => format!("{} · {name}", column.name),
        ColumnKind::Probes => format!("{name} · {}", column.name),
        ColumnKind::Promises | ColumnKind::Costs => format!("{name} · {}", row.detail.plain(lang)),
    };
    let cells = row.cells.iter().zip(columns);
    Row {
        name: row.name.rich(lang),
        detail: row.detail.rich(lang),
        cells: cells.map(|(each, column)| cell(each, title(column), lang)).collect(),
    }
}

fn cell(cell: &CompareCell, title: String, lang: Lang) -> Cell {
    let run = cell.run.clone().with(&TITLE, Value::Text(title));
    Cell {
        tone: cell.tone,
        headline: cell.headline.rich(lang),
        note: cell.note.rich(lang),
        hint: Some(cell.hint.plain(lang)).filter(|hint| !hint.is_empty()),
        link: link::encode(&language::write(&run)),
    }
}

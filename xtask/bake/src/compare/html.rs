//! Writes a table as the page shows it. On a narrow screen the style sheet turns each row into a
//! card.

use halfwheel_picture::markup::escape;
use halfwheel_picture::{Lang, put};
use halfwheel_shop::settings::common::TITLE;
use halfwheel_shop::{language, link};
use halfwheel_sim::scenario::Value;

use super::cell::{CellTone, CompareCell};
use super::{CompareRow, CompareTable, Text};

pub fn page(table: &CompareTable, all: &[CompareTable], lang: Lang) -> String {
    let say = |key: &str| Text::of(&format!("compare.{key}")).html(lang).to_owned();
    let mut html = format!(r#"<nav aria-label="{}">"#, say("tables"));
    for CompareTable { id, .. } in all {
        let current = if *id == table.id { r#" aria-current="true""# } else { "" };
        put!(
            html,
            r##"<a href="#page=compare&amp;table={id}"{current}>{}</a>"##,
            say(&format!("{id}.tab"))
        );
    }
    let id = table.id;
    let title = say(&format!("{}.title", table.id));
    let lead = say(&format!("{}.lead", table.id));
    put!(html, r#"</nav><h2 id="compare-title">{title}</h2><p class="lead">{lead}</p>"#);
    put!(html, r#"<table class="{id}" aria-labelledby="compare-title"><thead>"#);

    let columns: Vec<_> = table
        .bands
        .iter()
        .flat_map(|band| band.columns.iter().map(|name| (band.id, name)))
        .collect();
    if table.bands.len() > 1 {
        html += "<tr><td></td>";
        for band in &table.bands {
            let name = say(&format!("band.{}", band.id));
            put!(
                html,
                r#"<th class="band" scope="colgroup" colspan="{}">{name}</th>"#,
                band.columns.len()
            );
        }
        html += "</tr>";
    }
    html += "<tr><td></td>";
    for (band, name) in &columns {
        put!(html, r#"<th class="of-{band}" scope="col">{}</th>"#, name.html(lang));
    }
    html += "</tr></thead>";

    for rows in table.rows.chunk_by(|one, next| one.group == next.group) {
        html += "<tbody>";
        if let Some(name) = rows[0].group.map(|group| say(&format!("group.{group}"))) {
            put!(
                html,
                r#"<tr class="group"><th scope="rowgroup" colspan="{}">{name}</th></tr>"#,
                columns.len() + 1
            );
        }
        html.extend(rows.iter().map(|each| row(each, &columns, lang)));
        html += "</tbody>";
    }
    put!(html, "</table><footer><h3>{}</h3>", say("method"));
    for text in &table.method {
        put!(html, "<p>{}</p>", text.html(lang));
    }
    html + "</footer>"
}

fn row(row: &CompareRow, columns: &[(&str, &Text)], lang: Lang) -> String {
    let CompareRow { name, detail, cells, .. } = row;
    let mut html = format!(
        r#"<tr><th scope="row"><b>{}</b> <small>{}</small></th>"#,
        name.html(lang),
        detail.html(lang)
    );
    for (each, (band, column)) in cells.iter().zip(columns) {
        let title = match *band {
            "claims" => [column, name],
            "probes" => [name, column],
            _ => [name, detail],
        };
        let title = title.map(|text| text.plain(lang)).join(" · ");
        put!(html, r#"<td class="of-{band}">{}</td>"#, cell(each, column.html(lang), title, lang));
    }
    html + "</tr>"
}

fn cell(cell: &CompareCell, column: &str, title: String, lang: Lang) -> String {
    let (class, sign) = match cell.tone {
        CellTone::Good => ("holds", "✓ "),
        CellTone::Caveat => ("parked", "! "),
        CellTone::Bad => ("broken", "✕ "),
        CellTone::Plain => ("plain", ""),
    };
    let link = link::encode(&language::write(&cell.run.clone().with(&TITLE, Value::Text(title))));
    let mut html = format!(r#"<a class="{class}" href="{link}""#);
    if !cell.hint.plain(lang).is_empty() {
        put!(html, r#" title="{}""#, escape(cell.hint.plain(lang)));
    }
    put!(
        html,
        r#"><span class="column">{column} </span><b>{sign}{}</b>"#,
        cell.headline.html(lang)
    );
    if !cell.note.html(lang).is_empty() {
        put!(html, " <small>{}</small>", cell.note.html(lang));
    }
    html + "</a>"
}

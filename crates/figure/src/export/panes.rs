//! The code and the console of an exported page.

use halfwheel_text::Words;
use halfwheel_view::pane::{Dashboard, Line, Listing};
use halfwheel_view::state::{Table, Value};

use crate::markup::{Element, Markup, element};

pub fn code(listing: &Listing) -> Markup {
    let line = |line: &Line| {
        let text: String = line.tokens.iter().map(|(_, text)| text.as_str()).collect();
        element(if line.is_running { "mark" } else { "span" }).child(text).child("\n")
    };
    let lines: Markup = listing.lines.iter().map(line).collect();
    [element("h2").child(listing.machine.as_str()), element("pre").child(lines)]
        .into_iter()
        .collect()
}

pub fn console(dashboard: &Dashboard, words: &Words) -> Markup {
    let now = dashboard.backlog.points.last().map_or(0, |(_, backlog)| *backlog);
    let backlog = words.rich("console.backlog", &[("now", &now.to_string())]);
    let mut markup: Markup = element("h2").child(&backlog).into();
    for alert in &dashboard.alerts {
        markup.push(element("p").child(alert));
    }
    for (title, rows) in &dashboard.tables {
        markup.push(element("h2").child(title));
        markup.push(table(rows));
    }
    markup
}

fn table(table: &Table) -> Element {
    let cell = |value: &Value| {
        element("td").child(match value {
            Value::Entity(entity) => entity.label.as_str(),
            Value::Text(text) => text.as_str(),
        })
    };
    let headings = table.columns.iter().map(|column| element("th").child(column.as_str()));
    let rows = table.rows.iter().map(|row| row.values.iter().map(cell).collect::<Markup>());
    let rows = [headings.collect()].into_iter().chain(rows);
    element("table").child(rows.map(|cells| element("tr").child(cells)).collect::<Markup>())
}

use std::sync::LazyLock;

use halfwheel_shop::{language, link, report};
use halfwheel_story::Session;
use halfwheel_text::Words;
use halfwheel_view::compare::CellTone;

use super::*;

static TABLES: LazyLock<[CompareTable; 4]> = LazyLock::new(tables);

fn cells() -> impl Iterator<Item = &'static CompareCell> {
    TABLES.iter().flat_map(|table| &table.rows).flat_map(|row| &row.cells)
}

fn cell(table: &str, row: &str, column: usize) -> &'static CompareCell {
    let rows = &TABLES.iter().find(|known| known.id == table).unwrap().rows;
    &rows.iter().find(|known| known.name.plain(Lang::En).contains(row)).unwrap().cells[column]
}

/// Each number of a text, with its unit of time if it has one.
fn quantities(text: &str) -> Vec<String> {
    let words: Vec<&str> =
        text.split_whitespace().map(|word| word.trim_end_matches([',', '.', ':', ';'])).collect();
    let numbers = words.iter().enumerate().filter(|(_, word)| word.parse::<f64>().is_ok());
    let with_unit = |(index, number): (usize, &&str)| match words.get(index + 1) {
        Some(unit @ &("ms" | "s" | "min" | "h" | "d")) => format!("{number} {unit}"),
        _ => number.to_string(),
    };
    numbers.map(with_unit).collect()
}

#[test]
fn the_tables_are_those_that_the_page_asks_for() {
    assert_eq!(TABLES.each_ref().map(|table| table.id), halfwheel_view::compare::TABLES);
}

#[test]
fn every_cell_has_its_words_and_opens_a_run_with_no_warning() {
    for (table, lang) in TABLES.iter().flat_map(|table| Lang::ALL.map(|lang| (table, lang))) {
        let page = page::comparison(table, lang);
        let dump = format!("{page:?}");
        let texts: Vec<&str> = dump.split('"').skip(1).step_by(2).collect();
        let missing = texts.iter().find(|text| text.contains("compare.") || text.contains('{'));
        assert_eq!(missing, None);
        let rows = page.groups.iter().flat_map(|group| &group.rows);
        let cells: Vec<_> = rows.flat_map(|row| &row.cells).collect();
        assert_eq!(cells.len(), table.rows.len() * page.columns.len());
        for text in cells.iter().map(|cell| link::decode(&cell.link).unwrap()) {
            assert_eq!(report(&language::read(&text).unwrap()).unused_faults, [0; 0], "{text}");
            assert!(Session::of_text(&text).unwrap().warnings().listed.is_empty(), "{text}");
        }
    }
}

#[test]
fn every_measured_cell_opens_a_story_that_tells_its_number() {
    let words = Words::built_in(Lang::En);
    let mut untold = Vec::new();
    let mut checked = 0;
    // A count of faults is the search's, and the run shows those faults themselves.
    for cell in cells().filter(|cell| !cell.headline.plain(Lang::En).contains("fault")) {
        let session = Session::of_text(&language::write(&cell.run)).unwrap();
        let narrator = session.narrator(&words);
        let sentences = session.story().beats.iter().map(|beat| narrator.sentence(beat).plain());
        let told: Vec<String> = sentences.flat_map(|sentence| quantities(&sentence)).collect();
        for quantity in quantities(&cell.headline.plain(Lang::En)) {
            checked += 1;
            if !told.contains(&quantity) {
                untold.push(format!("{quantity} in\n{}", session.document.text));
            }
        }
    }
    assert!(untold.is_empty(), "{}", untold.join("\n"));
    assert!(checked > 100, "only {checked} numbers were found");
}

#[test]
fn pulsar_can_be_early_with_no_fault() {
    assert_eq!(cell("delays", "Pulsar", 1).headline.plain(Lang::En), "no fault needed");
}

#[test]
fn two_phase_commit_blocks_and_tcc_does_not() {
    let stuck = cell("designs", "Two-phase", 3);
    assert_eq!(stuck.tone, CellTone::Caveat);
    assert!(stuck.headline.plain(Lang::En).starts_with("blocks"));
    assert!(!cell("designs", "TCC", 3).headline.plain(Lang::En).starts_with("blocks"));
}

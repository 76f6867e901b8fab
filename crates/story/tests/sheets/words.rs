//! Everything that a sheet or a pane can show has words in both languages.

use std::collections::BTreeSet;
use std::rc::Rc;

use halfwheel_shop::settings::part;
use halfwheel_story::frame::Presenter;
use halfwheel_story::starts::STARTS;
use halfwheel_story::{Session, form, panes, sheets};
use halfwheel_text::{Lang, Words};
use halfwheel_view::sheet::{Faults, Inspect};

/// All that the sheets show of a story at a few of its steps, as Rust prints it.
fn shown(presenter: &Presenter) -> String {
    let Presenter { session, words, machines, .. } = presenter;
    let document = || session.document.clone();
    let mut shown =
        format!("{:?}", (form::form(session, words, ""), sheets::fidelity(session, words)));
    let last = session.last_step();
    for step in [last / 3, last] {
        let faults = Faults { document: document(), step, earlier_times: Vec::new() };
        let machines = (0..machines[0].len() as u32).collect();
        let inspect = Inspect { document: document(), step, side: 0, machines };
        let answers = (
            sheets::fault_menu(session, words, &faults),
            sheets::inspect(presenter, &inspect),
            sheets::promises(session, words, 0, step),
            panes::console(session, words, step),
        );
        shown += &format!("{answers:?}");
    }
    shown
}

/// A key with no text shows as itself, and a placeholder with no argument keeps its braces.
fn mistakes(shown: &str, families: &BTreeSet<&str>) -> Vec<String> {
    let is_key = |text: &str| {
        !text.contains(' ')
            && text
                .split_once('.')
                .is_some_and(|(family, _)| !family.is_empty() && families.contains(family))
            && part::settings().all(|spec| ![spec.key, spec.real_name].contains(&text))
    };
    let shown = shown.replace("\\\"", "");
    let pieces: Vec<_> = shown.split('"').collect();
    let is_prose =
        |before: &str| !["Code(", "key: ", "real_name: "].iter().any(|end| before.ends_with(end));
    let texts = pieces.chunks_exact(2).filter(|pair| is_prose(pair[0])).map(|pair| pair[1]);
    texts.filter(|text| is_key(text) || text.contains('{')).map(String::from).collect()
}

#[test]
fn every_starting_point_has_its_sheets_in_both_languages() {
    let records = halfwheel_text::source(Lang::En).split('\u{1e}');
    let families = records.filter_map(|record| record.split(['.', '\t']).next()).collect();
    let languages = Lang::ALL.map(|lang| Rc::new(Words::built_in(lang)));
    let mut found = BTreeSet::new();
    for start in STARTS {
        let session = Rc::new(Session::new(&start.document()).unwrap());
        for words in &languages {
            found.extend(mistakes(&shown(&Presenter::new(session.clone(), words)), &families));
        }
    }
    for words in &languages {
        found.extend(mistakes(&format!("{:?}", sheets::start_menu(words)), &families));
    }
    assert_eq!(found, BTreeSet::new());
}

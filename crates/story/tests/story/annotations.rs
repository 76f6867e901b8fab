//! Captions, labels and the choice of arrows land on the rows that they name.

use halfwheel_story::annotating;
use halfwheel_story::frame::Presenter;
use halfwheel_text::Lang;
use halfwheel_view::edit::FigureEdit;

use crate::{english, open};

const LOST: &str = "fault = [{ kind = 'drop', message = 'end' }]\n";

/// The label of each step, with any caption after a bar.
fn rows(presenter: &Presenter) -> Vec<String> {
    let row = |step| {
        let row = presenter.frame(step).sides[0].row().expect("a step has a row").clone();
        let caption = row.caption.map(|caption| format!(" | {caption}"));
        row.label + &caption.unwrap_or_default()
    };
    (0..presenter.session.last_step()).map(row).collect()
}

#[test]
fn a_caption_belongs_to_its_arrow_and_takes_no_step() {
    let presenter = english(open(
        "caption = [
            { after = 'half', text = '①' }, { after = 'local-commit', text = '②' },
            { after = 'end', text = '③' }, { after = 'deliver', text = '④' },
        ]",
    ));
    assert_eq!(
        rows(&presenter),
        ["half message | ①", "local commit | ②", "COMMIT | ③", "deliver | ④", "deduct"]
    );
    assert!(presenter.frame(3).sides[0].sentence.plain().starts_with("④ A is"));
}

#[test]
fn a_label_follows_its_arrow_when_a_fault_moves_it() {
    let label = "arrow = [{ of = 'deliver', label = 'notify' }]";
    let before_the_last = |text: &str| rows(&english(open(text))).into_iter().rev().nth(1).unwrap();
    assert_eq!(before_the_last(label), "notify");
    assert_eq!(before_the_last(&format!("{LOST}{label}")), "notify");
}

#[test]
fn an_arrow_can_be_hidden_but_a_fault_cannot() {
    let hidden = english(open("arrow = [{ of = 'deliver', show = false }]"));
    assert_eq!(rows(&hidden), ["half message", "local commit", "COMMIT", "deduct"]);
    let lost = english(open(&format!("{LOST}arrow = [{{ of = 'end', show = false }}]")));
    assert_eq!(rows(&lost), rows(&english(open(LOST))));
}

#[test]
fn a_click_on_any_arrow_is_saved_as_a_name_for_that_arrow_alone() {
    let presenter = english(open(&format!("{LOST}order = [{{ id = 'A' }}, {{ id = 'B' }}]")));
    let arrows = annotating::form(&presenter, &presenter.words, None).arrows;
    assert!(arrows.len() > 15);
    for arrow in arrows {
        let edit = FigureEdit::Label { event: arrow.event, lang: Lang::En, typed: "mine".into() };
        let text = presenter.session.edit_figure(&edit, 0).unwrap().text;
        let edited = english(open(&text));
        let form = annotating::form(&edited, &edited.words, None);
        let labelled = form.arrows.iter().filter(|arrow| arrow.label == "mine");
        let events: Vec<_> = labelled.map(|arrow| arrow.event).collect();
        assert_eq!(events, [arrow.event], "{text}");
    }
}

#[test]
fn a_store_can_be_hidden_and_a_name_of_nothing_gets_a_warning() {
    let shown = |text: &str| {
        let presenter = english(open(text));
        let stores = annotating::form(&presenter, &presenter.words, None).stores;
        stores.into_iter().filter(|store| store.is_shown).collect::<Vec<_>>()
    };
    let all = shown("");
    let (node, name) = (&all[0].node, &all[0].name);
    assert_eq!(
        shown(&format!("store = [{{ node = '{node}', name = '{name}', show = false }}]")),
        all[1..]
    );

    let presenter = english(open(
        "store = [{ node = 'broker', name = 'x' }]\ncaption = [{ after = 'check', text = 'y' }]",
    ));
    let warnings = annotating::unmatched(&presenter.session, &presenter.words);
    let keys: Vec<_> = warnings.iter().map(|warning| &*warning.key).collect();
    assert_eq!(keys, ["caption check", "store broker x"]);
}

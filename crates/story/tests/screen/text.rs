//! Everything that can be shown has words in both languages, and a user's text stays text.

use std::collections::BTreeSet;

use halfwheel_picture::screen::{Stage, UiState, breaking, form, menus, verdict};
use halfwheel_picture::session::{Origin, Position, Session};
use halfwheel_picture::starts::STARTS;
use halfwheel_picture::story::Focus;
use halfwheel_picture::words::Form;
use halfwheel_picture::{Lang, Words, words};
use halfwheel_shop::settings::figure::Panel;
use halfwheel_shop::settings::part;
use halfwheel_shop::vocabulary;
use halfwheel_sim::scenario::{Shape, Vocabulary};

use crate::{markup, open, wide};

/// A key with no text shows as itself, and a placeholder with no argument keeps its braces.
struct TextChecker {
    families: BTreeSet<&'static str>,
    mistakes: BTreeSet<String>,
}

impl TextChecker {
    fn new() -> Self {
        let families = words::source(Lang::En)
            .split('\u{1e}')
            .filter_map(|record| record.split(['.', '\t']).next());
        Self { families: families.collect(), mistakes: BTreeSet::new() }
    }

    fn read(&mut self, html: &str) {
        let mut is_code = false;
        for (tag, text) in html.split('<').map(|piece| piece.split_once('>').unwrap_or(("", piece)))
        {
            is_code = tag == "code"
                || tag.starts_with("pre")
                || (is_code && !["/code", "/pre"].contains(&tag));
            let is_part_of_a_word = |c: char| c.is_ascii_alphanumeric() || ".-_{}|".contains(c);
            for word in text.split(|c| !is_part_of_a_word(c)).map(|word| word.trim_end_matches('.'))
            {
                let is_key =
                    word.split_once('.').is_some_and(|(family, _)| self.families.contains(family))
                        && part::settings().all(|spec| ![spec.key, spec.real_name].contains(&word));
                if !is_code
                    && (is_key
                        || word.ends_with(".say")
                        || word.ends_with(".label")
                        || word.contains('{'))
                {
                    self.mistakes.insert(word.into());
                }
            }
        }
    }
}

#[test]
fn every_starting_point_is_told_in_full_in_both_languages() {
    let mut checker = TextChecker::new();
    let console = UiState { tab: Panel::Console, ..wide() };
    let languages = Lang::ALL.map(Words::built_in);
    let cases = STARTS.iter().flat_map(|start| languages.iter().map(move |words| (start, words)));
    for (start, words) in cases {
        let mut session = Session::new(start.text, Origin::Start(start.id), 0);
        assert_eq!(session.problem, None, "{}", start.id);
        assert_eq!(session.run.report.unused_faults, [0; 0], "{}", start.id);
        let last = session.story.last_step();
        for step in [0, last / 3, last * 2 / 3, last] {
            let position = Position::new(&session, step);
            let stage = Stage { words, session: &session, position: &position, ui: &console };
            checker.read(&markup(&session, words, step, &wide()));
            checker.read(
                &(breaking::menu(&stage, 0)
                    + &verdict::promises(&stage.narrator(), &position.moment)),
            );
        }
        checker.read(&(markup(&session, words, last, &console) + &form::settings(words, &session)));
        session.refocus(Focus { everything: true, ..session.focus.clone() });
        let narrator = session.narrator(words);
        for beat in session.story.beats.iter().take(400) {
            checker.read(&narrator.label(beat));
            checker.read(&narrator.sentence(beat, Form::Html));
        }
    }
    for words in &languages {
        checker.read(&menus::starts(words, &Origin::Own));
    }
    assert_eq!(checker.mistakes, BTreeSet::new());
}

/// The build has seen to it that what has English has Chinese.
#[test]
fn every_name_in_the_scenario_language_has_words() {
    let mut keys: Vec<String> = vocabulary::names(Vocabulary::Message)
        .into_iter()
        .map(|name| format!("message.{name}"))
        .collect();
    keys.extend(vocabulary::names(Vocabulary::Step).into_iter().map(|name| format!("step.{name}")));
    keys.extend(
        vocabulary::names(Vocabulary::Action).into_iter().map(|name| format!("action.{name}")),
    );
    for spec in part::settings() {
        keys.extend(["label", "help"].map(|part| format!("setting.{}.{part}", spec.key)));
        if let Shape::Choice(names) = spec.shape {
            keys.extend(names.iter().map(|name| format!("choice.{}.{name}", spec.key)));
        }
        if !spec.table().is_empty() && part::lists().all(|list| list.name != spec.table()) {
            keys.push(format!("form.table.{}", spec.table()));
        }
    }
    let words = Words::built_in(Lang::En);
    keys.retain(|key| words.find(key).is_none());
    assert_eq!(keys, [""; 0]);
}

#[test]
fn a_users_text_never_becomes_markup() {
    let hostile = r#"'"><img src=x>'"#;
    let session = open(&format!(
        "title = {hostile}\ndelay = 'wheel'\norder = [{{ id = {hostile} }}, {{ at = '1s' }}]\nvariant = [{{ name = {hostile} }}]\n\
         rename = [{{ node = 'broker', to = {hostile} }}]\ncaption = [{{ text = {hostile} }}]\n\
         fault = [{{ kind = 'drop', message = 'end', order = {hostile} }}]"
    ));
    let words = Words::built_in(Lang::En);
    let mut html = form::settings(&words, &session) + &menus::follow(&words, &session);
    for step in 0..=session.story.last_step() {
        let position = Position::new(&session, step);
        let ui = wide();
        let stage = Stage { words: &words, session: &session, position: &position, ui: &ui };
        html += &(markup(&session, &words, step, &ui) + &breaking::menu(&stage, 0));
        html += &(breaking::node_menu(&stage, &[0, 1, 2])
            + &verdict::promises(&stage.narrator(), &position.moment));
    }
    assert!(html.contains("&lt;img") && !html.contains("<img"));
}

//! Everything that a frame shows has words in both languages.

use std::collections::BTreeSet;
use std::rc::Rc;

use halfwheel_shop::settings::consumer::described_as;
use halfwheel_shop::settings::part;
use halfwheel_shop::vocabulary;
use halfwheel_sim::scenario::{Shape, Vocabulary};
use halfwheel_story::Session;
use halfwheel_story::frame::Presenter;
use halfwheel_story::outline::outline;
use halfwheel_story::starts::STARTS;
use halfwheel_text::{Lang, Words};
use halfwheel_view::Rich;
use halfwheel_view::document::Focus;
use halfwheel_view::rich::Span;

use crate::refocus;

/// A key with no text shows as itself, and a placeholder with no argument keeps its braces.
struct TextChecker {
    families: BTreeSet<&'static str>,
    mistakes: BTreeSet<String>,
}

impl TextChecker {
    fn new() -> Self {
        let records = halfwheel_text::source(Lang::En).split('\u{1e}');
        let families = records.filter_map(|record| record.split(['.', '\t']).next());
        Self { families: families.collect(), mistakes: BTreeSet::new() }
    }

    fn read(&mut self, text: &str) {
        let is_part_of_a_word = |c: char| c.is_ascii_alphanumeric() || ".-_{}|".contains(c);
        for word in text.split(|c| !is_part_of_a_word(c)).map(|word| word.trim_end_matches('.')) {
            let is_key =
                word.split_once('.').is_some_and(|(family, _)| self.families.contains(family))
                    && part::settings().all(|spec| ![spec.key, spec.real_name].contains(&word));
            if is_key || word.ends_with(".say") || word.ends_with(".label") || word.contains('{') {
                self.mistakes.insert(word.into());
            }
        }
    }

    /// Real names may look like keys, so they are not read.
    fn read_rich(&mut self, text: &Rich) {
        for span in text.0.iter().filter(|span| !matches!(span, Span::Code(_))) {
            self.read(span.text());
        }
    }

    fn read_frames(&mut self, presenter: &Presenter) {
        let outline = outline(presenter);
        let machines = outline.sides[0].machines.iter().map(|machine| &machine.name);
        for text in machines.chain([&outline.title]).chain(&outline.fidelity) {
            self.read(text);
        }
        let last = outline.steps - 1;
        for step in [0, last / 3, last * 2 / 3, last] {
            let side = presenter.frame(step).sides.remove(0);
            for offer in &side.offers {
                self.read(&offer.label);
            }
            if let Some(verdict) = &side.verdict {
                self.read_rich(&verdict.summary);
                for (name, _) in &verdict.promises {
                    self.read(name);
                }
            }
        }
    }
}

#[test]
fn every_starting_point_is_told_in_full_in_both_languages() {
    let mut checker = TextChecker::new();
    let languages = Lang::ALL.map(|lang| Rc::new(Words::built_in(lang)));
    for start in STARTS {
        let session = Rc::new(Session::new(&start.document()).unwrap());
        assert_eq!(session.run().report.unused_faults, [0; 0], "{}", start.id);
        let everything = refocus(&session, Focus { everything: true, ..Focus::default() });
        for words in &languages {
            checker.read_frames(&Presenter::new(session.clone(), words));
            let narrator = everything.narrator(words);
            for beat in everything.story().beats.iter().take(400) {
                checker.read(&narrator.label(beat));
                checker.read_rich(&narrator.sentence(beat));
            }
        }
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
        keys.extend(["label", "help"].map(|part| format!("setting.{}.{part}", described_as(spec))));
        if let Shape::Choice(names) = spec.shape {
            keys.extend(names.iter().map(|name| format!("choice.{}.{name}", described_as(spec))));
        }
        if !spec.table().is_empty() && part::lists().all(|list| list.name != spec.table()) {
            keys.push(format!("form.table.{}", spec.table()));
        }
    }
    let words = Words::built_in(Lang::En);
    keys.retain(|key| words.find(key).is_none());
    assert_eq!(keys, [""; 0]);
}

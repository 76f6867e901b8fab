//! `[words]` reaches everything that a story says.

use std::collections::BTreeSet;

use halfwheel_story::frame::Presenter;
use halfwheel_story::outline::outline;
use halfwheel_story::starts::STARTS;
use halfwheel_story::{Session, sheets};
use halfwheel_text::{Lang, Words};
use halfwheel_view::document::Focus;
use halfwheel_view::outline::Kind;
use halfwheel_view::rich::Span;

use crate::{english, open, refocus};

const OLD_WORDS: [&str; 12] = [
    "stock", "deduct", "order", "sold", "shop", "库存", "扣", "订单", "下单", "已售", "回补",
    "商店",
];

const SEQUENCES: [&str; 3] = ["in order", "commit order", "orderly"];

/// Every text of a story but its real names, which stay as the code has them.
fn texts(presenter: &Presenter) -> Vec<String> {
    let Presenter { session, words, .. } = presenter;
    let prose = |spans: &[Span]| -> String {
        spans.iter().filter(|span| !matches!(span, Span::Code(_))).map(Span::text).collect()
    };
    let narrator = session.narrator(words);
    let mut texts = Vec::new();
    for beat in session.story().beats.iter().take(300) {
        texts.extend([narrator.label(beat), prose(&narrator.sentence(beat).0)]);
    }
    for machine in &outline(presenter).sides[0].machines {
        texts.push(machine.name.clone());
    }
    let side = presenter.frame(session.last_step()).sides.remove(0);
    if let Some(verdict) = side.verdict {
        texts.push(prose(&verdict.summary.0));
        texts.extend(verdict.promises.into_iter().map(|(name, _)| name));
    }
    for promise in sheets::promises(session, words, 0, session.last_step()) {
        texts.push(prose(&promise.meaning.0));
    }
    texts
}

#[test]
fn a_preset_leaves_none_of_the_built_in_words_in_any_starting_point() {
    let mut left = BTreeSet::new();
    for start in STARTS {
        let session = open(&format!("words.preset = 'payments'\n{}", start.text));
        let session =
            std::rc::Rc::new(refocus(&session, Focus { everything: true, ..Focus::default() }));
        for lang in Lang::ALL {
            let presenter = Presenter::new(session.clone(), &Words::built_in(lang));
            if outline(&presenter).kind != Kind::Shop {
                continue;
            }
            let has_old_word = |text: &String| {
                let text =
                    SEQUENCES.iter().fold(text.to_lowercase(), |text, it| text.replace(it, ""));
                OLD_WORDS.iter().any(|word| text.contains(word))
            };
            left.extend(texts(&presenter).into_iter().filter(has_old_word));
        }
    }
    assert_eq!(left, BTreeSet::new());
}

#[test]
fn an_authors_word_overrides_the_presets_and_changes_no_result() {
    let text =
        "[words]\npreset = 'points'\norder = { en = 'invoice', zh = '发票' }\ndeduct = 'grant'";
    let renamed = open(text);
    assert_eq!(renamed.run().report, open("").run().report);
    let said = texts(&english(renamed)).join("\n");
    assert!(said.contains("Points are granted for invoice A."), "{said}");

    let chinese = Presenter::new(open(text), &Words::built_in(Lang::Zh));
    assert!(texts(&chinese).contains(&"发票服务".into()));
}

#[test]
fn an_authors_word_is_never_markup() {
    let said = texts(&english(open("words.stock = '`{order}`'"))).join("\n");
    assert!(said.contains("`{order}` is deducted for order A."), "{said}");
    assert!(Session::of_text(&format!("words.stock = '{}'", "x".repeat(41))).is_err());
}

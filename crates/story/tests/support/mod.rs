//! Running the starting points.

use halfwheel_shop::{Run, language};
use halfwheel_story::starts::STARTS;
use halfwheel_story::story::{Focus, Narrator, Story};
use halfwheel_text::{Lang, Words};

fn assert_narrated(run: &Run) {
    for words in [Lang::En, Lang::Zh].map(Words::built_in) {
        for beat in Story::new(run, &Focus { everything: true, ..Focus::default() }).beats {
            let narrator = Narrator::new(run, &words);
            let text = narrator.label(&beat) + " " + &narrator.sentence(&beat).plain();
            assert!(!["{", ".say", ".label"].iter().any(|gap| text.contains(gap)), "{text}");
        }
    }
}

/// Each variant of each starting point has its outcome, and words in both languages.
pub fn assert_starts(outcomes: &[(&str, &[&str])], outcome: fn(&Run) -> String) {
    for (id, expected) in outcomes {
        let scenario =
            language::read(STARTS.iter().find(|start| start.id == *id).unwrap().text).unwrap();
        let variants = 0..scenario.variants().len().max(1);
        let runs: Vec<_> = variants.map(|index| Run::new(&scenario.with_variant(index))).collect();
        assert_eq!(runs.iter().map(outcome).collect::<Vec<_>>(), *expected, "{id}");
        for run in &runs {
            assert_narrated(run);
        }
    }
}
